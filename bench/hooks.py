"""What a prompt's hook adds to a bare Python start and a direct HTTP recall. Usage: python -m bench.hooks"""

import json
import subprocess
import sys
from statistics import median
from time import perf_counter, sleep

import httpx

from bench.noticing import PEOPLE
from bench.stores import scratch_home
from whyso import Client
from whyso.model.settings import load_settings

_PROMPTS = 60
_SECONDS_TO_INDEX = 0.5  # as between a person's prompts, so that storing one does not slow the next


def main() -> None:
    said = json.loads((PEOPLE / "tuning" / "backend.json").read_bytes())["messages"]
    prompts = [each["text"] for each in said if each["role"] == "user"][:_PROMPTS]
    with scratch_home() as home, Client(home=home.path) as client:
        client.add(said, wait=True)
        token = {"Authorization": f"Bearer {home.token_file('agent').read_text()}"}
        http = httpx.Client(base_url=client.status().url, headers=token, trust_env=False)
        hook = ["-E", "-P", "-m", "whyso.integrations.hooks", "claude-code", home.path, load_settings(home).cache]

        def run(*arguments: object, given: str = "") -> None:
            subprocess.run(
                [sys.executable, *map(str, arguments)], input=given, text=True, capture_output=True, check=True
            )

        def event(prompt: str) -> str:
            return json.dumps({"session_id": "s", "hook_event_name": "UserPromptSubmit", "prompt": prompt})

        ways = {
            "Python": lambda _: run("-c", "pass"),
            "recall": lambda prompt: http.post("/v1/recall", json={"query": prompt}).raise_for_status(),
            "hook": lambda prompt: run(*hook, given=event(prompt)),
        }
        for prompt in prompts * 3:  # warms the JVM
            ways["recall"](prompt)
        seconds: dict[str, list[float]] = {name: [] for name in ways}
        for prompt in prompts:
            for name, way in ways.items():
                started = perf_counter()
                way(prompt)
                seconds[name].append(perf_counter() - started)
            sleep(_SECONDS_TO_INDEX)
    python, recall, whole = (1000 * median(each) for each in seconds.values())
    added = whole - python - recall
    print(f"p50: Python {python:.0f} ms, a recall {recall:.0f} ms, the hook {whole:.0f} ms.")
    print(f"It adds {added:.0f} ms, which is {added / python:.1f} bare starts of Python.")


if __name__ == "__main__":
    main()
