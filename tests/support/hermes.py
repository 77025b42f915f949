"""Real Hermes Agent, with a scripted model on loopback."""

import json
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

from bench.peers import peer_program
from support.chat import ChatEndpoint
from support.service import eventually

RELEASE = os.environ.get("TESTED_HERMES", "hermes")  # or hermes-newer
CONFIG = """# My Hermes
model: {provider: custom, default: scripted, base_url: "%s/v1", api_key: dummy, context_length: 128000}
model_catalog: {enabled: false}
security: {tirith_enabled: false, allow_lazy_installs: false}
curator: {enabled: false}
lsp: {enabled: false}
"""


class HermesModel(ChatEndpoint):
    """Makes the tool calls in `calls`, one for each request, then says "Noted."; it also extracts, if asked to."""

    def __init__(self):
        super().__init__()
        self.turns = []
        self.calls = []

    def answer(self, request):
        if not request.path.endswith("/chat/completions"):
            return request.reply(404, {})
        body = json.loads(request.body)
        if "in the following format" in str(body["messages"][-1]["content"]):
            return super().answer(request)
        if not body.get("tools"):
            return self.say(request, "A title")
        self.turns.append(body)
        delta, finish = {"role": "assistant", "content": "Noted."}, "stop"
        if self.calls:
            name, arguments = self.calls.pop(0)
            function = {"name": name, "arguments": json.dumps(arguments)}
            call = {"index": 0, "id": f"call_{len(self.turns)}", "type": "function", "function": function}
            delta, finish = {"role": "assistant", "tool_calls": [call]}, "tool_calls"
        chunks = [{"index": 0, "delta": delta}, {"index": 0, "delta": {}, "finish_reason": finish}]
        events = [
            json.dumps({"id": "c", "object": "chat.completion.chunk", "model": "m", "choices": [c]}) for c in chunks
        ]
        stream = "".join(f"data: {event}\n\n" for event in [*events, "[DONE]"])
        return request.reply(200, stream.encode(), {"Content-Type": "text/event-stream"})


class Hermes:
    """A Hermes profile named after the test's space, with whyso installed in it."""

    def __init__(self, root, profile, service, model, *options, release=RELEASE):
        self.release = release
        self.home = Path(root) / "profiles" / profile if profile != "default" else Path(root)
        self.home.mkdir(parents=True)
        (self.home / "config.yaml").write_text(CONFIG % model.url)
        self.service, self.model = service, model
        self.owner = service.client("default" if profile == "default" else f"hermes/{profile}")
        self.whyso("hermes", "install", *options)
        options_file = self.home / "plugins" / "whyso" / "whyso.json"
        # The deadline has a test of its own; a busy test machine must not trip it elsewhere.
        options_file.write_text(json.dumps(json.loads(options_file.read_text()) | {"recall_seconds": 7}))

    @property
    def environment(self):
        kept = {name: os.environ[name] for name in ("PATH", "JAVA_TOOL_OPTIONS")}
        return kept | {"HOME": str(self.home), "HERMES_HOME": str(self.home), "PATH": self._path}

    @property
    def _path(self):
        return f"{Path(peer_program(self.release)).parent}{os.pathsep}{os.environ['PATH']}"

    def whyso(self, *arguments, **options):
        return self.service.cli(*arguments, HERMES_HOME=str(self.home), PATH=self._path, **options)

    def command(self, *arguments):
        command = [peer_program(self.release, "hermes"), *arguments]
        return subprocess.run(command, env=self.environment, cwd=self.home, capture_output=True, text=True, timeout=300)

    def run(self, prompt, *calls):
        """The messages of each request that the model saw."""
        self.model.turns, self.model.calls = [], list(calls)
        done = self.command("-z", prompt)
        assert self.model.turns, done.stdout + done.stderr
        return [turn["messages"] for turn in self.model.turns]

    def add_skill(self, name, text):
        (folder := self.home / "skills" / name / "references").mkdir(parents=True)
        (folder / "more.md").write_text("More")
        (folder.parent / "SKILL.md").write_text(f"---\nname: {name}\ndescription: Helps\n---\n{text}")

    def settle(self):
        eventually(lambda: self.owner.status().pending == 0)

    @contextmanager
    def inside(self):
        """Calls functions of hermes_host.py in Hermes's own Python."""
        command = [peer_program(self.release), "-P", str(Path(__file__).with_name("hermes_host.py"))]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, env=self.environment, cwd=self.home, **pipes) as host:

            def call(function, *arguments, **options):
                print(json.dumps([function, arguments, options]), file=host.stdin, flush=True)
                return json.loads(host.stdout.readline())

            yield call
