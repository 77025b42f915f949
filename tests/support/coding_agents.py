"""The real Claude Code and Codex, with a scripted model on loopback."""

import json
import os
import subprocess
import sys
from pathlib import Path

from support.loopback import LoopbackServer

PROGRAMS = Path(sys.prefix) / "agents" / "node_modules" / ".bin"  # `make test` installs them
CODEX_CONFIG = """# My Codex
model = "scripted"
model_provider = "loopback"

[model_providers.loopback]
name = "loopback"
base_url = "%s/v1"
wire_api = "responses"
"""


class CodingModel(LoopbackServer):
    """Says `reply`, in Anthropic's protocol or in OpenAI's. Claude Code first gets the tool calls in `calls`."""

    def __init__(self):
        super().__init__()
        self.requests = []
        self.calls = []
        self.reply = "Done, as you asked."

    def answer(self, request):
        path = request.path.partition("?")[0]
        if path not in ("/v1/messages", "/v1/responses"):
            return request.reply(404, {})
        self.requests.append(json.loads(request.body))
        events = self._anthropic() if path == "/v1/messages" else self._openai()
        stream = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
        return request.reply(200, stream.encode(), {"Content-Type": "text/event-stream"})

    def _anthropic(self):
        key, usage = f"msg_{len(self.requests)}", {"input_tokens": 1, "output_tokens": 1}
        block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": self.reply}, "end_turn"
        if self.calls:
            name, given = self.calls.pop(0)
            block, stop = {"type": "tool_use", "id": f"toolu_{key}", "name": name, "input": {}}, "tool_use"
            delta = {"type": "input_json_delta", "partial_json": json.dumps(given)}
        message = {"id": key, "type": "message", "role": "assistant", "model": "scripted", "content": []}
        return [
            {"type": "message_start", "message": message | {"usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
            {"type": "message_stop"},
        ]

    def _openai(self):
        key = f"resp_{len(self.requests)}"
        content = [{"type": "output_text", "text": self.reply}]
        item = {"type": "message", "role": "assistant", "id": f"msg_{key}", "content": content}
        usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
        return [
            {"type": "response.created", "response": {"id": key}},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": key, "usage": usage}},
        ]


class CodingAgents:
    """Both, as one user has them. Nothing is connected yet."""

    def __init__(self, home, model):
        self.home, self.model = Path(home), model
        self.claude_folder, self.codex_folder = self.home / "claude", self.home / "codex"
        for folder in (self.claude_folder, self.codex_folder):
            folder.mkdir(parents=True)
        (self.codex_folder / "config.toml").write_text(CODEX_CONFIG % model.url)
        self.folders = {"CLAUDE_CONFIG_DIR": str(self.claude_folder), "CODEX_HOME": str(self.codex_folder)}

    def repository(self, name):
        (folder := self.home / name / ".git").mkdir(parents=True, exist_ok=True)
        return folder.parent

    def claude(self, folder, prompt, *options):
        """All that the model was sent, as JSON."""
        return self._run(folder, "claude", "-p", prompt, *options)

    def codex(self, folder, prompt, *options):
        return self._run(
            folder, "codex", "exec", "--skip-git-repo-check", "--dangerously-bypass-hook-trust", *options, prompt
        )

    def _run(self, folder, program, *arguments):
        self.model.requests = []
        environment = {name: os.environ[name] for name in ("PATH", "JAVA_TOOL_OPTIONS") if name in os.environ}
        environment |= self.folders | {"HOME": str(self.home), "ANTHROPIC_BASE_URL": self.model.url}
        environment |= {"ANTHROPIC_API_KEY": "scripted", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
        self.done = subprocess.run(
            [PROGRAMS / program, *arguments],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert self.done.returncode == 0, self.done.stdout + self.done.stderr
        return json.dumps(self.model.requests, ensure_ascii=False)
