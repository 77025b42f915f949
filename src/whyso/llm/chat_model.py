"""A chat model behind any OpenAI-compatible endpoint, and reading JSON out of what it says."""

import re
import time
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

import json_repair

from whyso.model.errors import UnavailableError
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
    repaired = json_repair.loads(answer)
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
