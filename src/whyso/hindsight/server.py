"""Calls to the Hindsight server, each with a deadline. Its client is an extra, and is imported on first use."""

import asyncio
from collections.abc import Awaitable, Callable
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from whyso.model.errors import SetupError, UnavailableError
from whyso.model.proxies import proxy_for
from whyso.model.settings import Settings

if TYPE_CHECKING:
    from hindsight_client import Hindsight

T = TypeVar("T")

_ADVICE_TOKENS = 600


class Server:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def retain(self, bank: str, items: list[dict[str, Any]]) -> None:
        reply = self._call(lambda client: client.aretain_batch(bank, items), self._settings.hindsight_seconds)
        if not (reply and reply.success):
            raise UnavailableError("Hindsight did not accept the facts.", "Check hindsight_url.")

    def has(self, bank: str, document: str) -> bool:
        return self._call(lambda client: client.documents.get_document(bank, document), self._briefly()) is not None

    def delete(self, bank: str, document: str) -> None:
        self._call(lambda client: client.documents.delete_document(bank, document), self._briefly())

    def delete_bank(self, bank: str) -> None:
        self._call(lambda client: client.banks.delete_bank(bank), self._settings.hindsight_seconds)

    def recall(self, bank: str, question: str) -> list[tuple[str | None, str]]:
        """Each text with its document. Observations name none, so we could not tell whether one still stands."""
        reply = self._call(
            lambda client: client.arecall(bank, question, ["world", "experience"], _ADVICE_TOKENS, "low"),
            self._settings.hindsight_recall_seconds,
        )
        return [(each.document_id, each.text) for each in reply.results] if reply else []

    def reflect(self, bank: str, question: str) -> str:
        reply = self._call(lambda client: client.areflect(bank, question), self._settings.hindsight_seconds)
        return str(reply.text) if reply else ""

    def _briefly(self) -> float:
        return min(self._settings.hindsight_seconds, 10)

    def _call(self, call: Callable[["Hindsight"], Awaitable[T]], seconds: float) -> T | None:
        """None if the server has no such thing."""
        url, key = self._usable_url(), self._settings.hindsight_api_key
        from aiohttp import ClientError
        from hindsight_client import Hindsight
        from hindsight_client_api.exceptions import ApiException

        async def within_the_deadline() -> T:
            client = Hindsight(url, key.get_secret_value() if key else None, user_agent="whyso", max_attempts=1)
            try:
                return await asyncio.wait_for(call(client), seconds)
            finally:
                await client.aclose()  # type: ignore[no-untyped-call]

        try:
            return asyncio.run(within_the_deadline())
        except ApiException as error:  # its body is not shown, since it may repeat what was sent
            if error.status == 404 and '"detail"' in str(error.body):  # its own, and not that of a proxy before it
                return None
            if error.status in (401, 403):
                raise SetupError(
                    f"Hindsight refused whyso (HTTP {error.status}).", "Check hindsight_api_key."
                ) from error
            raise UnavailableError(f"Hindsight answered HTTP {error.status}.") from error
        except TimeoutError as error:
            raise UnavailableError(f"Hindsight did not answer within {seconds:g} seconds.") from error
        except (ClientError, OSError, ValueError) as error:
            cause = f"Hindsight at {url} could not be used ({type(error).__name__})."
            raise UnavailableError(cause, "Check that it is running.") from error

    def _usable_url(self) -> str:
        if not (url := self._settings.hindsight_url):
            raise SetupError("No Hindsight server is set.", "Set hindsight_url.")
        if not find_spec("hindsight_client"):
            raise SetupError("Hindsight's client is not installed.", "Install whyso with its extra: whyso[hindsight].")
        target = urlsplit(url)
        if target.scheme in getproxies() and not proxy_bypass(target.hostname or "") and not proxy_for(url):
            cause = "Hindsight's client would send your facts to this machine through a proxy."
            raise SetupError(cause, f"Add {target.hostname} to NO_PROXY.")
        return url
