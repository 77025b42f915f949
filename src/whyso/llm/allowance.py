"""Every call to the chat model goes through here. The daily cap is kept in the graph, so restarts do not reset it."""

import json
import time
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from whyso.graph.connection import Graph, Queries, Row
from whyso.hosts.hermes_home import PluginFolder
from whyso.language.passages import estimate_tokens
from whyso.llm.chat_model import ChatModel, LentModel, ModelError, OptionsRefusedError, json_in
from whyso.model.errors import UnavailableError
from whyso.model.settings import Settings

_TOKENS_KEPT_FOR_A_REPLY = 1000
_MOST_OPTIONS = 4


class AllowanceSpentError(UnavailableError):
    """No call was made, so it counts as no attempt."""


class Allowance:
    def __init__(self, graph: Graph, settings: Settings) -> None:
        self._graph = graph
        self._settings = settings
        self._lender = None if settings.llm_model else settings.llm_hermes_home
        self._model: ChatModel | LentModel | None = None

    def use(self) -> Row:
        return self._graph.run("model/use", day=self._today())[0]

    def check(self, tokens: int = 0) -> None:
        use, settings = self.use(), self._settings
        if self._lender and not PluginFolder(self._lender).hermes_python():
            raise AllowanceSpentError("Hermes's model is out of reach until Hermes has started once with whyso.")
        if use["paused_until"] > time.time():
            until = datetime.fromtimestamp(use["paused_until"], UTC)
            raise AllowanceSpentError(f"The chat model's endpoint asked to be left alone until {until:%F %T} UTC.")
        if use["calls"] >= settings.llm_daily_calls or use["tokens"] + tokens > settings.llm_daily_tokens:
            raise AllowanceSpentError(
                "Today's cap on the chat model is reached.",
                "Its work resumes tomorrow; or raise llm_daily_calls and llm_daily_tokens.",
            )

    def ask(self, messages: list[dict[str, str]], schema: dict[str, Any], key: str) -> dict[str, Any]:
        for _ in range(_MOST_OPTIONS):
            with suppress(OptionsRefusedError):
                return self._ask_once(messages, schema, key)
        return self._ask_once(messages, schema, key)

    def count(self, graph: Queries, *, calls: int = 0, tokens: int = 0, accepted: int = 0, rejected: int = 0) -> None:
        graph.run(
            "model/count_use", day=self._today(), calls=calls, tokens=tokens, accepted=accepted, rejected=rejected
        )

    def _ask_once(self, messages: list[dict[str, str]], schema: dict[str, Any], key: str) -> dict[str, Any]:
        self._model = self._model or self._new_model()
        expected = estimate_tokens(json.dumps(messages, ensure_ascii=False)) + _TOKENS_KEPT_FOR_A_REPLY
        self.check(expected)
        self.count(self._graph, calls=1, tokens=expected)  # first, so that a crash cannot hide a call
        try:
            completion = self._model.complete(messages, schema)
        except ModelError as error:
            if error.retry_after:
                self._graph.run("model/pause", until=time.time() + error.retry_after)
            raise
        if completion.tokens:
            self.count(self._graph, tokens=completion.tokens - expected)
        return json_in(completion, key)

    def _new_model(self) -> ChatModel | LentModel:
        if self._lender:
            return LentModel(self._lender, self._settings.llm_timeout_seconds, self._settings.llm_reply_tokens)
        return ChatModel(self._settings)

    def _today(self) -> str:
        return self._graph.now().astimezone(self._settings.zone).date().isoformat()
