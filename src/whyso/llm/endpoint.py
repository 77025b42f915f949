"""The client of an OpenAI-compatible endpoint. Importing it takes a second, so import this only when one is set."""

import logging

import httpx2
import openai
from pydantic import SecretStr

from whyso.model.proxies import route_to

logging.getLogger("openai").setLevel(logging.WARNING)  # a stray OPENAI_LOG must not put requests in our log


class Endpoint(openai.OpenAI):
    """It sends only what the user set for whyso: the OPENAI_ variables are meant for other programs."""

    def __init__(self, base_url: str | None, key: SecretStr | None, seconds: float) -> None:
        assert base_url is not None
        super().__init__(
            base_url=base_url,
            api_key=key.get_secret_value() if key else "none",
            max_retries=0,  # retries are ours to count
            timeout=seconds,
            http_client=openai.DefaultHttpxClient(**route_to(base_url, httpx2.create_ssl_context())),
        )

    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        return {
            "Accept": "application/json",
            "Content-Type": "application/json",
            "User-Agent": self.user_agent,
            "Authorization": f"Bearer {self.api_key}",
        }
