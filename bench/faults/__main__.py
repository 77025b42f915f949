"""Kill, freeze, starve and damage a scratch whyso while clients use it, and check its promises after each fault."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from time import monotonic

from bench.answers import print_table
from bench.faults.checks import processes_of, verify
from bench.faults.scenarios import Faults, Scenario
from bench.faults.store_calls import fail_each_call
from bench.faults.traffic import Traffic
from bench.faults.waiting import require
from bench.simulation import simulation
from bench.stores import scratch_home
from whyso.runtime.launcher import stop_service

_KILLING = {Faults.kill: 4, Faults.kill_in_recovery: 7, Faults.kill_in_migration: 1.5, Faults.kill_in_compaction: 1}
_OTHERS = (Faults.remove_vectors, Faults.corrupt_vectors, Faults.stall_the_model)
_HANGING = (Faults.freeze_neo4j, Faults.freeze_everything) * 3
_SMALL_DISK = "900m"
_PARTS = ("kills", "hangs", "damage", "calls", "disk")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.faults", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--kills", type=int, default=300, help="at least this many")
    parser.add_argument("--only", nargs="+", choices=_PARTS, default=_PARTS)
    parser.add_argument("--short", action="store_true", help="only two kills and a full disk, checked once")
    parser.add_argument("--on-a-small-disk", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    os.environ.setdefault("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")  # no JVM here lives long
    if arguments.on_a_small_disk:
        plan = [Faults.kill_twice_and_fill_the_disk] if arguments.short else [Faults.work, *[Faults.fill_the_disk] * 3]
        _run(arguments.seed, lambda _: iter(plan))
        return
    if arguments.short:
        _on_a_small_disk()
        return
    if {"kills", "hangs", "damage"} & set(arguments.only):
        _run(arguments.seed, lambda faults: _plan(faults, arguments))
    if "calls" in arguments.only:
        with scratch_home() as home, simulation(home.path) as world:
            failed = fail_each_call(world)
        print(f"Failed store calls: {failed}; each write came out whole.")
    if "disk" in arguments.only:
        _on_a_small_disk()


def _plan(faults: Faults, arguments: argparse.Namespace) -> Iterator[Scenario]:
    chance = random.Random(arguments.seed)
    if "kills" in arguments.only:
        yield Faults.first_start
        yield from _KILLING
        while faults.kills.total() < arguments.kills:
            yield chance.choices(list(_KILLING), list(_KILLING.values()))[0]
    if "hangs" in arguments.only:
        yield from _HANGING
    if "damage" in arguments.only:
        yield Faults.work
        yield from _OTHERS + (Faults.corrupt_vectors,) * 7


def _run(seed: int, plan: Callable[[Faults], Iterator[Scenario]]) -> None:
    with scratch_home() as home:
        faults = Faults(home, traffic := Traffic(home, seed), seed)
        for scenario in plan(faults):
            started = monotonic()
            try:
                scenario(faults)
                verify(home, traffic)
            except AssertionError:
                print(*home.service_log.read_text().splitlines()[-15:], home.console_log.read_text()[-2000:], sep="\n")
                raise
            print(
                f"{scenario.__name__}: held, in {monotonic() - started:.0f} s. "
                f"Kills: {faults.kills.total()}. Hangs: {faults.hangs}.",
                flush=True,
            )
        stop_service(home)
        require(not any(processes_of(home)), "A process was left behind.")
    if faults.kills:
        print_table(["Killed during", "Victim", "Times"], ([*key, str(n)] for key, n in sorted(faults.kills.items())))
    print(f"Acknowledged: {traffic.written:,} memories, none lost or doubled. Requests: {dict(traffic.outcomes)}.")


def _on_a_small_disk() -> None:
    """This program again, with a file system of its own as its temporary folder. That needs Linux, but not root."""
    with tempfile.TemporaryDirectory() as mount_point:
        mounting = f'mount -t tmpfs -o size={_SMALL_DISK} tmpfs "$TMPDIR" && exec "$@"'
        again = [sys.executable, "-m", "bench.faults", *sys.argv[1:], "--on-a-small-disk"]
        environment = os.environ | {"TMPDIR": mount_point}
        subprocess.run(
            ["unshare", "--map-root-user", "--mount", "sh", "-c", mounting, "sh", *again], env=environment, check=True
        )


if __name__ == "__main__":
    main()
