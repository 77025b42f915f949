"""What the Hermes plugin adds to a direct HTTP recall. Usage: python -m bench.plugin DATA_FOLDER

Inside Hermes's own Python and MemoryManager, each question is asked both ways, in alternating order.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter


def inside_hermes(home: Path, questions: list[str]) -> None:
    import http.client

    from agent.memory_manager import MemoryManager
    from plugins.memory import load_memory_provider

    manager = MemoryManager()
    manager.add_provider(load_memory_provider("whyso"))
    manager.initialize_all("0", platform="cli")
    connection = http.client.HTTPConnection(json.loads((home / "run" / "service.json").read_text())["url"][7:])
    headers = {"Authorization": f"Bearer {(home / 'tokens' / 'agent').read_text()}", "Content-Type": "application/json"}

    def directly(question: str) -> str:
        connection.request("POST", "/v1/recall", json.dumps({"query": question, "session": "direct"}), headers)
        return json.loads(connection.getresponse().read())["context"]

    seconds = {directly: [], manager.prefetch_all: []}
    for number, question in enumerate(questions * 3):
        if number % 20 == 0:
            manager.on_session_switch(str(number), reset=True)
        for ask in list(seconds)[:: 1 if number % 2 else -1]:
            started = perf_counter()
            ask(question)
            seconds[ask].append(perf_counter() - started)
    direct, plugin = (1000 * median(each[len(questions) :]) for each in seconds.values())  # the first round warms up
    print(
        f"p50 direct {direct:.1f} ms, by the plugin {plugin:.1f} ms: {plugin - direct:+.1f} ms, {plugin / direct:.2f}x"
    )


def main() -> None:
    from bench.datasets import locomo
    from bench.peers import peer_program
    from bench.stores import scratch_home
    from whyso import Client

    conversation = next(locomo(Path(sys.argv[1])))
    with tempfile.TemporaryDirectory() as hermes_home, scratch_home() as home:
        environment = os.environ | {"WHYSO_HOME": str(home.path), "HERMES_HOME": hermes_home}
        install = [sys.executable, "-m", "whyso", "hermes", "install"]
        subprocess.run(install, env=environment, capture_output=True, check=True)
        with Client(home=home.path) as client:
            client.add(conversation.messages, wait=True)
        questions = json.dumps([question.text for question in conversation.questions])
        inside = [peer_program("hermes"), "-P", __file__, "--inside"]
        subprocess.run(inside, env=environment, input=questions, text=True, check=True)


if __name__ == "__main__":
    if sys.argv[1] == "--inside":
        inside_hermes(Path(os.environ["WHYSO_HOME"]), json.load(sys.stdin))
    else:
        main()
