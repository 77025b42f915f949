"""Requests past each limit, and of ten times the usual size, with the service's memory capped. It needs Linux."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from time import perf_counter

import httpx
import psutil

from bench.answers import print_table
from bench.faults.waiting import require
from bench.stores import scratch_home
from whyso import Client
from whyso.model.text import MAX_REQUEST_BYTES, MAX_TEXT_CHARS

_ROOM = 1_000_000_000  # bytes, beyond what it has
_SECONDS_TO_REFUSE, _SECONDS_TO_WORK = 5, 300
_Sent = tuple[str, str]


def _prose(chars: int) -> str:
    return "".join(f"The kiln in shed {n} reached {n % 1300} degrees. " for n in range(chars // 30))[:chars]


def _adding(texts: list[str]) -> _Sent:
    return "/v1/memories", json.dumps({"wait": True, "messages": [{"text": text} for text in texts]})


_PAST: dict[str, Callable[[], _Sent]] = {
    "A body of 33 MB": lambda: _adding(["a" * MAX_TEXT_CHARS] * (MAX_REQUEST_BYTES // MAX_TEXT_CHARS + 2)),
    "JSON nested a million deep": lambda: ("/v1/memories", "[" * 10**6 + "]" * 10**6),
    "Metadata nested 40 deep": lambda: (
        "/v1/memories",
        '{"messages": [{"text": "a", "metadata": ' + '{"a":' * 40 + "1" + "}" * 41 + "]}",
    ),
    "A million messages": lambda: _adding(["a"] * 10**6),
    "A million unknown fields": lambda: ("/v1/recall", json.dumps(dict.fromkeys(map(str, range(10**6)), 0))),
    "A prompt of 6 million characters": lambda: ("/v1/recall", json.dumps({"query": "é" * 5 * 10**6 + "a" * 10**6})),
}
_BELOW: dict[str, tuple[int, Callable[[int], _Sent]]] = {
    "Messages in one request": (100, lambda size: _adding([_prose(40 + n % 80) + f" {n}" for n in range(size)])),
    "Characters in a message": (50_000, lambda size: _adding([_prose(size)])),
    "Characters in a prompt": (50_000, lambda size: ("/v1/recall", json.dumps({"query": _prose(size)}))),
    "Characters put aside": (50_000, lambda size: ("/v1/offloads", json.dumps({"text": _prose(size)}))),
}


def _sent(http: httpx.Client, pid: int, request: _Sent, seconds: float) -> tuple[int, float, float]:
    """The status, the seconds, and by how many MB the service grew at its peak."""

    def megabytes(name: str) -> float:
        return int(re.findall(rf"{name}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1000

    Path(f"/proc/{pid}/clear_refs").write_text("5")  # which resets the peak
    before, started = megabytes("VmRSS"), perf_counter()
    status = http.post(request[0], content=request[1], timeout=seconds).status_code
    return status, perf_counter() - started, megabytes("VmHWM") - before


def main() -> None:
    with scratch_home() as home, Client(home=home.path) as client:
        client.add([{"text": f"I like flavour{number}."} for number in range(50)], wait=True)
        status = client.status()
        service = psutil.Process(status.pid)
        service.rlimit(psutil.RLIMIT_DATA, (service.memory_info().data + _ROOM,) * 2)
        headers = {
            "Authorization": f"Bearer {home.token_file('agent').read_text()}",
            "Content-Type": "application/json",
        }
        http, past, below = httpx.Client(base_url=status.url, headers=headers, trust_env=False), [], []
        for name, (size, request) in _BELOW.items():
            small, large = (_sent(http, status.pid, request(each), _SECONDS_TO_WORK) for each in (size, 10 * size))
            require((small[0], large[0]) == (200, 200), f"{name} was refused: {small[0]}, {large[0]}.")
            below.append([f"{name}, {size:,} to {10 * size:,}", f"{large[1] / small[1]:.1f}", f"{large[2]:.0f}"])
        print_table(["Below the limits", "Times as long", "Peak growth, MB"], below)
        for name, refused in _PAST.items():
            code, seconds, growth = _sent(http, status.pid, refused(), _SECONDS_TO_REFUSE)
            require(400 <= code < 500, f"{name} got {code}.")
            past.append([name, str(code), f"{seconds:.2f}", f"{growth:.0f}"])
        require(client.status().pid == status.pid, "The service did not survive.")
        print_table(["Past a limit", "Answer", "Seconds", "Peak growth, MB"], past)


if __name__ == "__main__":
    main()
