"""How many of a chat model's right and wrong proposals whyso's checks keep. It needs no service."""

import argparse
import csv
from collections import Counter
from pathlib import Path

from whyso.beliefs.claims import Source
from whyso.ingest.enrich.proposals import Proposal, check
from whyso.model.times import utc_now


def verdict(row: dict[str, str]) -> str:
    """The subject is the proposal's first word if that is a name, and otherwise the user."""
    said = (("assistant", row["previous_assistant_turn"]), ("user", row["user_turn"].replace("\\n", "\n")))
    turns = [Source(role, "bench", text, role, None, "chat", "s", role, utc_now()) for role, text in said if text]
    first = row["proposal"].split()[0].removesuffix("'s")
    subject = (
        first if first.lower() in row["user_turn"].lower().replace(",", " ").split() and len(first) > 3 else "User"
    )
    proposal = Proposal(text=row["proposal"], subject=subject, predicate="", value="", memories=["user"])
    result = check(proposal, turns[-1:], turns)
    return result if isinstance(result, str) else "kept"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.proposals", description=__doc__)
    parser.add_argument("files", type=Path, nargs="*", default=[Path(__file__).with_name("unseen.tsv")])
    parser.add_argument("--faults", action="store_true", help="print each proposal that is treated wrongly")
    arguments = parser.parse_args()
    for path in arguments.files:
        kept, all_of = Counter[str](), Counter[str]()
        for row in csv.DictReader(
            path.read_text(encoding="utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE
        ):
            outcome = verdict(row)
            all_of[row["right"]] += 1
            kept[row["right"]] += outcome == "kept"
            if arguments.faults and (outcome == "kept") != (row["right"] == "accept"):
                print(f"{outcome}: {row['previous_assistant_turn']} | {row['user_turn']} | {row['proposal']}")
        print(
            f"{path.name}: {kept['accept']} of {all_of['accept']} right ones kept, "
            f"{kept['reject']} of {all_of['reject']} wrong"
        )


if __name__ == "__main__":
    main()
