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

_PLAIN_ANSWERS_TO_GO_BY = 3
_HALF_THE_LEAST_CONTEXT, _MOST_CHARS_IN_A_TOKEN = 1900, 6
_TOO_LONG = re.compile(r"(?i)context[ _](?:length|size|window)|(?:prompt|input) is too long")
_WIDEN_THE_CONTEXT = "Give it a context of 16,384 tokens or more; for Ollama, set OLLAMA_CONTEXT_LENGTH"
_LONGEST_RETRY_AFTER = 86_400


class ModelError(UnavailableError):
    """Worth another try later. Its message never holds the model's words, which may repeat the user's."""

    def __init__(self, cause: str, retry_after: float | None = None) -> None:
        super().__init__(f"The chat model {cause}.")
        self.retry_after = retry_after


class OptionsRefusedError(ModelError):
    """The next call will ask in another way."""


@dataclass(frozen=True)
class Completion:
    text: str
    tokens: int | None
    is_cut_off: bool


class ChatModel:
    def __init__(self, settings: Settings) -> None:
        from whyso.llm.endpoint import Endpoint

        self._name = settings.llm_model or ""
        self._client = Endpoint(settings.llm_base_url, settings.llm_api_key, settings.llm_timeout_seconds)
        effort = {"reasoning_effort": settings.llm_reasoning_effort} if settings.llm_reasoning_effort else {}
        self._options: dict[str, Any] = {"temperature": 0, "max_tokens": settings.llm_reply_tokens, **effort}
        self._takes_a_schema = True
        self._asks_plainly = False  # once, after a refusal that names no option
        self._plain_answers = 0  # in a row

    def complete(self, messages: list[dict[str, str]], schema: dict[str, Any]) -> Completion:
        import openai
        from socksio import SOCKSError

        reply_format = {"type": "json_schema", "json_schema": {"name": schema["title"], "schema": _closed(schema)}}
        is_plain, self._asks_plainly = self._asks_plainly or self._plain_answers >= _PLAIN_ANSWERS_TO_GO_BY, False
        options = (
            {} if is_plain else self._options | ({"response_format": reply_format} if self._takes_a_schema else {})
        )
        request: dict[str, Any] = {"model": self._name, "messages": messages} | options
        try:
            reply = self._client.chat.completions.create(**request)
            choice, usage = reply.choices[0], reply.usage
            self._plain_answers = self._plain_answers + 1 if is_plain else 0
            _require_it_was_read(messages, usage.prompt_tokens if usage else None)
            tokens = usage.total_tokens if usage else None
            return Completion(choice.message.content or "", tokens, choice.finish_reason == "length")
        except openai.APIStatusError as error:
            if error.status_code in (400, 422) and _TOO_LONG.search(error.response.text):
                raise ModelError(f"found the prompt too long. {_WIDEN_THE_CONTEXT}") from error
            if error.status_code in (400, 422) and options:  # endpoints differ in what they accept
                self._give_way(error.response.text, options)
                raise OptionsRefusedError(f"answered HTTP {error.status_code}") from error
            retry_after = _seconds(error.response.headers.get("retry-after"))
            raise ModelError(f"answered HTTP {error.status_code}", retry_after) from error
        except openai.APITimeoutError as error:
            raise ModelError("timed out") from error
        except (openai.OpenAIError, SOCKSError, AttributeError, IndexError, TypeError, ValueError) as error:
            raise ModelError(f"could not be used ({type(error).__name__})") from error

    def _give_way(self, complaint: str, sent: dict[str, Any]) -> None:
        """Only in the option that it names."""
        named = next((name for name in self._options if name in complaint), None)
        if "response_format" in sent and re.search("response_format|json_schema|additionalProperties", complaint):
            self._takes_a_schema = False
        elif named == "max_tokens" and "max_completion_tokens" in complaint:
            self._options["max_completion_tokens"] = self._options.pop(named)
        elif named:
            del self._options[named]
        else:
            self._asks_plainly = True


def _closed(schema: Any) -> Any:
    """Some gateways take only objects that require all of their properties, and allow no others."""
    if not isinstance(schema, dict):
        return list(map(_closed, schema)) if isinstance(schema, list) else schema
    inner = {key: _closed(value) for key, value in schema.items() if key != "default"}
    is_an_object = schema.get("type") == "object" and "properties" in schema
    return inner | ({"required": list(schema["properties"]), "additionalProperties": False} if is_an_object else {})


def _require_it_was_read(messages: list[dict[str, str]], tokens_read: int | None) -> None:
    """Ollama cuts a prompt that is longer than its context to about half of that, and says nothing."""
    sent = sum(len(message["content"]) for message in messages) // _MOST_CHARS_IN_A_TOKEN
    if tokens_read and _HALF_THE_LEAST_CONTEXT <= tokens_read < sent:
        raise ModelError(f"read only {tokens_read:,} tokens of a longer prompt. {_WIDEN_THE_CONTEXT}")


def json_in(completion: Completion, key: str) -> dict[str, Any]:
    """The object that has a list under `key`. Anything else is a failure, never "nothing to store"."""
    answer = re.split(r"</think(?:ing)?>", completion.text)[-1]
    answer = re.split(r"<think(?:ing)?>", answer)[0]
    unquoted = re.sub(r'(?s)"(?:[^"\\]|\\.)*+"?', "", answer)
    if completion.is_cut_off or unquoted.count("{") > unquoted.count("}"):  # a repair would hide what is missing
        raise ModelError("was cut off. If it is one that thinks, raise llm_reply_tokens or lower llm_reasoning_effort")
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
    def __init__(self, hermes_home: Path, timeout_seconds: float, reply_tokens: int) -> None:
        self._reply_tokens = reply_tokens
        self._plugin = PluginFolder(hermes_home)
        self._timeout = timeout_seconds

    def complete(self, messages: list[dict[str, str]], schema: dict[str, Any]) -> Completion:
        """The prompts describe the schema themselves, since not every provider takes one."""
        request = {"messages": messages, "max_tokens": self._reply_tokens, "timeout": self._timeout}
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
