"""Recall quality and speed, beside the peers. docs/benchmarks.md has the method."""

import argparse
from pathlib import Path

from bench import quality, speed
from bench.datasets import DATA_SETS
from bench.stores import scratch_home

PARTS = ("quality", "speed")
_NOT_ENGLISH = {"memdaily"}  # the peers would be given an embedder that cannot read it


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--only", choices=PARTS)
    parser.add_argument("--sets", nargs="+", choices=DATA_SETS, default=list(DATA_SETS), help="for quality")
    parser.add_argument("--no-peers", action="store_true", help="for quality: only whyso and BM25")
    parser.add_argument("--sizes", nargs=2, type=int, default=(10_000, 100_000), metavar="N", help="for speed")
    arguments = parser.parse_args()
    small, large = arguments.sizes
    if small < 100 or large < 2 * small:
        parser.error("--sizes needs at least 100, and then at least twice as many")
    try:
        data = {name: list(read(arguments.data)) for name, read in DATA_SETS.items()}
    except FileNotFoundError as error:
        parser.error(f"{error.filename} is missing. docs/benchmarks.md says where to get it.")
    if arguments.only != "speed":
        with scratch_home() as home:
            quality.store({name: data[name] for name in arguments.sets}, home)
            for name in arguments.sets:
                quality.measure(name, data[name], home, with_peers=not arguments.no_peers and name not in _NOT_ENGLISH)
    if arguments.only != "quality":
        with scratch_home() as home:
            speed.measure(data["locomo"], data["beam"], home, small, large)


if __name__ == "__main__":
    main()
