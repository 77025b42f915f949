"""The processor time of the service and Neo4j: for one more fact, and for a message with and without the noticer."""

import json
from pathlib import Path
from statistics import fmean

import psutil

from bench.answers import print_table
from bench.stores import scratch_home
from whyso import Client
from whyso.runtime.launcher import stop_service

_SIZES, _TIMED = (100, 10_000), 20


def _seconds(client: Client) -> float:
    status = client.status()
    return sum(sum(psutil.Process(pid).cpu_times()[:2]) for pid in (status.pid, status.neo4j.pid))


def _one_more(client: Client, size: int) -> float:
    likes = [{"text": f"I like flavour{number}."} for number in range(size + 2 * _TIMED)]
    client.add(likes[:size], wait=True)
    for number, like in enumerate(likes[size:]):
        if number == _TIMED:  # the others warm the JVM
            start = _seconds(client)
        client.add([like], wait=True)
    return (_seconds(client) - start) / _TIMED


def _a_message(home: Path, name: str) -> float:
    costs = []
    for path in sorted(Path(__file__).with_name("people").glob("tuning/*.json")):
        with Client(f"{name} {path.stem}", home=home) as client:
            start = _seconds(client)
            added = client.add(json.loads(path.read_bytes())["messages"], wait=True).added
            costs.append((_seconds(client) - start) / added)
    return fmean(costs[1:])  # the first warms the JVM


def main() -> None:
    with scratch_home() as home:
        rows = []
        for size in _SIZES:
            with Client(f"likes {size}", home=home.path) as client:
                rows.append([f"One more fact among {size:,} like it", f"{1000 * _one_more(client, size):.0f}"])
        for name, setting in (("with", "true"), ("without", "false")):
            stop_service(home)
            home.settings_file.write_text(f"noticer = {setting}\n")
            rows.append([f"Storing a message {name} the noticer", f"{1000 * _a_message(home.path, name):.0f}"])
        print_table(["", "CPU-ms"], rows)


if __name__ == "__main__":
    main()
