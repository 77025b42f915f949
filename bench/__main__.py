"""Recall quality and speed, beside the peers. docs/benchmarks.md has the method."""

import argparse
from pathlib import Path

from bench import ablation, plot, quality, redaction, speed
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
    parser.add_argument("--plot", type=Path, metavar="FILE", help="for quality: draw recall by depth")
    parser.add_argument("--size", type=int, default=10_000, metavar="N", help="for speed: how many memories")
    arguments = parser.parse_args()
    if arguments.size < 100:
        parser.error("--size needs at least 100")
    if arguments.plot and (arguments.only == "speed" or set(arguments.sets) <= _NOT_ENGLISH):
        parser.error("--plot draws the quality of recall on locomo and beam")
    try:
        data = {name: list(read(arguments.data)) for name, read in DATA_SETS.items()}
    except FileNotFoundError as error:
        parser.error(f"{error.filename} is missing. docs/benchmarks.md says where to get it.")
    if arguments.only != "speed":
        with scratch_home() as home:
            quality.store({name: data[name] for name in arguments.sets}, home)
            beside_peers = set() if arguments.no_peers else data.keys() - _NOT_ENGLISH
            results = {name: quality.measure(name, data[name], home, name in beside_peers) for name in arguments.sets}
            if arguments.plot:
                plot.draw(data, results, arguments.plot)
            if {"locomo", "beam"} <= results.keys():
                ablation.measure(data["locomo"], data["beam"], home)
    if arguments.only != "quality":
        redaction.measure()
        speed.measure(data["locomo"], data["beam"], arguments.size)


if __name__ == "__main__":
    main()
