"""A chat model behind an OpenAI-compatible endpoint, or lent by Hermes, and reading JSON out of what it says."""

import json
import os
import re
import subprocess
import time
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import Any
from urllib.request import getproxies

import json_repair

from whyso.hosts.hermes_home import PluginFolder
from whyso.model.errors import UnavailableError
from whyso.model.proxies import LOCAL_NAMES
from whyso.model.settings import Settings

MOST_REPLY_TOKENS = 4096
_LONGEST_RETRY_AFTER = 86_400


class ModelError(UnavailableError):
    """Worth another try later. Its message never holds the model's words, which may repeat the user's."""

    def __init__(self, cause: str, retry_after: float | None = None) -> None:
        super().__init__(f"The chat model {cause}.")
        self.retry_after = retry_after


class OptionsRefusedError(ModelError):
    """The next call will leave the options out."""


@dataclass(frozen=True)
class Completion:
    text: str
    tokens: int | None
    is_cut_off: bool


class ChatModel:
    def __init__(self, settings: Settings) -> None:
        from whyso.llm.endpoint import Endpoint

        self._name = settings.llm_model or ""
        self._takes_options = True
        self._client = Endpoint(settings.llm_base_url, settings.llm_api_key, settings.llm_timeout_seconds)

    def complete(self, messages: list[dict[str, str]], schema: dict[str, Any]) -> Completion:
        import openai
        from socksio import SOCKSError

        reply_format = {"type": "json_schema", "json_schema": {"name": schema["title"], "schema": schema}}
        options = {"temperature": 0, "max_tokens": MOST_REPLY_TOKENS, "response_format": reply_format}
        request: dict[str, Any] = {"model": self._name, "messages": messages} | (options if self._takes_options else {})
        try:
            reply = self._client.chat.completions.create(**request)
            choice = reply.choices[0]
            tokens = reply.usage.total_tokens if reply.usage else None
            return Completion(choice.message.content or "", tokens, choice.finish_reason == "length")
        except openai.APIStatusError as error:
            if error.status_code in (400, 422) and self._takes_options:  # endpoints differ in what they accept
                self._takes_options = False
                raise OptionsRefusedError(f"answered HTTP {error.status_code}") from error
            retry_after = _seconds(error.response.headers.get("retry-after"))
            raise ModelError(f"answered HTTP {error.status_code}", retry_after) from error
        except openai.APITimeoutError as error:
            raise ModelError("timed out") from error
        except (openai.OpenAIError, SOCKSError, AttributeError, IndexError, TypeError, ValueError) as error:
            raise ModelError(f"could not be used ({type(error).__name__})") from error


def json_in(completion: Completion, key: str) -> dict[str, Any]:
    """The object that has a list under `key`. Anything else is a failure, never "nothing to store"."""
    answer = re.split(r"</think(?:ing)?>", completion.text)[-1]
    answer = re.split(r"<think(?:ing)?>", answer)[0]
    unquoted = re.sub(r'(?s)"(?:[^"\\]|\\.)*+"?', "", answer)
    if completion.is_cut_off or unquoted.count("{") > unquoted.count("}"):  # a repair would hide what is missing
        raise ModelError("was cut off")
    opening = re.search(r"""\{\s*["']?\w+["']?\s*:""", answer)  # not a brace in prose
    repaired = json_repair.loads(answer[opening.start() :]) if opening else None
    for found in repaired if isinstance(repaired, list) else [repaired]:
        if isinstance(found, dict) and isinstance(found.get(key), list):
            return found
    raise ModelError(f"did not answer with the JSON asked for (no list of {key})")


def _seconds(retry_after: str | None) -> float | None:
    if not retry_after:
        return None
    try:
        is_number = re.fullmatch(r"\d+(\.\d+)?", retry_after)
        seconds = float(retry_after) if is_number else parsedate_to_datetime(retry_after).timestamp() - time.time()
    except ValueError:  # unreadable, so our own back-off applies
        return None
    return min(max(seconds, 0), _LONGEST_RETRY_AFTER)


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
