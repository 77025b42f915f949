"""The chat model that Hermes lends: each call runs a small script in Hermes's own Python, with its own keys."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any
from urllib.request import getproxies

from whyso.hosts.hermes_home import PluginFolder
from whyso.llm.chat_model import MOST_REPLY_TOKENS, Completion, ModelError
from whyso.model.proxies import LOCAL_NAMES


class LentModel:
    def __init__(self, hermes_home: Path, timeout_seconds: float) -> None:
        self._plugin = PluginFolder(hermes_home)
        self._timeout = timeout_seconds

    def complete(self, messages: list[dict[str, str]], schema: dict[str, Any]) -> Completion:
        """The prompts describe the schema themselves, since not every provider takes one."""
        request = {"messages": messages, "max_tokens": MOST_REPLY_TOKENS, "timeout": self._timeout}
        direct = ",".join(filter(None, [getproxies().get("no"), *LOCAL_NAMES, "127.0.0.1", "0.0.0.0", "::1"]))
        # A model on this machine is reached without a proxy, as ours is. A lone * must stay alone.
        no_proxy = dict.fromkeys(("NO_PROXY", "no_proxy"), "*" if direct.startswith("*,") else direct)
        try:
            done = subprocess.run(
                [self._plugin.hermes_python() or "", "-P", str(self._plugin.lending_script)],
                input=json.dumps(request).encode(),
                env=os.environ | no_proxy | {"HERMES_HOME": str(self._plugin.hermes_home)},
                capture_output=True,
                timeout=self._timeout + 30,
                check=False,
            )
            reply = json.loads(done.stdout)
        except subprocess.TimeoutExpired as error:
            raise ModelError("timed out") from error
        except (OSError, ValueError) as error:
            raise ModelError("of Hermes could not be started; run `whyso hermes install --lend-model`") from error
        if "error" in reply:
            raise ModelError(f"of Hermes failed ({reply['error']})", reply.get("retry_after"))
        return Completion(reply["text"], reply["tokens"], reply["is_cut_off"])
