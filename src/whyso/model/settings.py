"""Settings: `WHYSO_NAME` in the environment wins over `name` in the data folder's whyso.toml."""

import difflib
import hashlib
import os
import tomllib
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import platformdirs
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    model_validator,
)

from whyso.model.errors import SetupError, describe_problems
from whyso.model.home import Home
from whyso.model.reflection import JobName, LaneName, Mode
from whyso.model.times import Zone

LOOPBACK = "127.0.0.1"
DEFAULT_EMBEDDER = "Xenova/all-MiniLM-L6-v2"


def _url(*schemes: str) -> AfterValidator:
    def check(url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in schemes or not parts.hostname or parts.port == 0:
            raise ValueError(f"must look like {schemes[0]}://host:port")
        if parts.password:
            raise ValueError("must not hold a password, since addresses are shown in messages")
        return url.rstrip("/")

    return AfterValidator(check)


def _listed(value: object) -> object:
    """In the environment, a list is written with commas."""
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _paired(value: object) -> object:
    """In the environment, a table is written as `archive=shadow,hop=off`."""
    if not isinstance(value, str):
        return value
    return {name.strip(): mode.strip() for name, _, mode in (pair.partition("=") for pair in value.split(","))}


Language = Literal["spanish", "german"]  # that the noticer can read, besides English
Port = Annotated[int, Field(ge=1, le=65535)]
Secret = Annotated[SecretStr, Field(min_length=24)]
Share = Annotated[float, Field(ge=0, le=1)]
HttpUrl = Annotated[str, _url("http", "https")]
BoltUrl = Annotated[str, _url("bolt", "bolt+s", "bolt+ssc", "neo4j", "neo4j+s", "neo4j+ssc")]
Folder = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]


class Settings(BaseModel):
    """docs/configuration.md describes each."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    cache: Folder = Field(default_factory=lambda: platformdirs.user_cache_path("whyso"))
    port: Port | None = None
    bind: Annotated[str, AfterValidator(lambda text: str(ip_address(text)))] = LOOPBACK
    allowed_hosts: Annotated[tuple[str, ...], BeforeValidator(_listed)] = ()
    agent_token: Secret | None = None
    owner_token: Secret | None = None
    requests_at_once: int = Field(64, ge=1, le=1000)
    requests_per_second: float = Field(200, gt=0)
    url: HttpUrl | None = None
    token: SecretStr | None = None
    timezone: Zone | None = None
    watch_seconds: float = Field(10, gt=0)
    backups_kept: int = Field(7, ge=0)
    compact_idle_seconds: float = Field(900, ge=0)

    neo4j_uri: BoltUrl | None = None
    neo4j_user: str = "neo4j"
    neo4j_password: SecretStr | None = None
    neo4j_database: str = "neo4j"

    neo4j_bolt_port: Port | None = None
    neo4j_http_port: Port | None = None
    neo4j_heap_mb: int = Field(512, ge=256)
    neo4j_page_cache_mb: int = Field(256, ge=16)
    neo4j_java: Folder | None = None
    neo4j_mirror: HttpUrl | None = None

    qdrant_url: HttpUrl | None = None
    qdrant_api_key: SecretStr | None = None
    qdrant_shards: int | None = Field(None, ge=1)
    qdrant_replicas: int | None = Field(None, ge=1)

    noticer: bool = True
    noticer_languages: Annotated[tuple[Language, ...], BeforeValidator(_listed)] = ()

    embedder_model: str = DEFAULT_EMBEDDER
    embedder_file: str | None = None
    embedder_pooling: Literal["mean", "cls"] = "mean"
    embedder_base_url: HttpUrl | None = None
    embedder_api_key: SecretStr | None = None
    embedder_query_prefix: str = ""
    embedder_document_prefix: str = ""
    embedder_relevant_cosine: Share = 0.35
    embedder_similar_cosine: Share = 0.6

    llm_base_url: HttpUrl | None = None
    llm_model: str | None = None
    llm_api_key: SecretStr | None = None
    llm_hermes_home: Folder | None = None
    llm_reply_tokens: int = Field(4096, ge=256)
    llm_reasoning_effort: str | None = None
    llm_daily_calls: int = Field(500, ge=0)
    llm_daily_tokens: int = Field(1_000_000, ge=0)
    llm_batch_seconds: float = Field(60, ge=0)
    llm_session_end_seconds: float = Field(1800, ge=0)
    llm_timeout_seconds: float = Field(120, gt=0)
    llm_retry_seconds: float = Field(15, gt=0)

    recall_keyword_weight: float = Field(0.5, gt=0, lt=1)
    recall_budget: int = Field(1000, ge=0, le=1000)
    related_candidates: int = Field(32, ge=0, le=1000)
    related_floor: Share = 0.3
    related_slots: int = Field(6, ge=0, le=100)
    related_exploration_slots: int = Field(2, ge=0, le=100)

    edge_reinforcement: Share = 0.12
    edge_penalty: Share = 0.25
    edge_half_life_days: float = Field(90, gt=0)
    edge_idle_days: int = Field(60, ge=1, le=2000)
    edge_invalidations: int = Field(50, ge=0)
    edge_invalidation_share: Share = 0.01
    ledger_days: int = Field(90, ge=1, le=3650)

    conflict_cosine: Share = 0.55
    conflict_activations: int = Field(25, ge=0, le=1000)
    conflict_expiry_days: int = Field(30, ge=1, le=3650)
    duplicate_cosine: Share = 0.92

    archive_half_life_days: float = Field(90, gt=0)
    archive_minor_half_life_days: float = Field(30, gt=0)
    archive_below: float = Field(0.1, gt=0, lt=1)

    wander: bool = False
    thought_days: float = Field(14, gt=0, le=3650)
    thought_shares_per_week: int = Field(2, ge=0)
    thought_cooldown_hours: float = Field(48, ge=0, le=100_000)

    offload_days: float = Field(7, gt=0, le=3650)

    hindsight_url: HttpUrl | None = None
    hindsight_api_key: SecretStr | None = None
    hindsight_retain: bool = False
    hindsight_retract: bool = True
    hindsight_recall: bool = False
    hindsight_reflect: bool = False
    hindsight_recall_seconds: float = Field(3, gt=0, le=20)
    hindsight_seconds: float = Field(120, gt=0, le=500)

    training_base_url: HttpUrl | None = None
    training_api_key: SecretStr | None = None

    modes: Annotated[dict[Literal[JobName, LaneName], Mode], BeforeValidator(_paired)] = {}
    reflection_in_service: bool = True
    reflection_skip: Annotated[tuple[JobName, ...], BeforeValidator(_listed)] = ()
    reflection_poll_seconds: float = Field(60, gt=0)

    @model_validator(mode="after")
    def _check_pairs(self) -> Self:
        if self.neo4j_uri and not self.neo4j_password:
            raise ValueError("neo4j_uri needs neo4j_password too")
        if not ip_address(self.bind).is_loopback and not self.allowed_hosts:
            raise ValueError("bind opens the service to other machines, so allowed_hosts must say by which names")
        if self.agent_token and self.agent_token == self.owner_token:
            raise ValueError("agent_token and owner_token must differ")
        if self.url and not self.token:
            raise ValueError("url needs token too")
        if not self.hindsight_url and (self.hindsight_retain or self.hindsight_recall or self.hindsight_reflect):
            raise ValueError("hindsight_retain, hindsight_recall and hindsight_reflect need hindsight_url")
        if bool(self.llm_base_url) != bool(self.llm_model):
            raise ValueError("llm_base_url and llm_model go together (for OpenAI: https://api.openai.com/v1)")
        return self

    @property
    def zone(self) -> ZoneInfo:
        import tzlocal

        return ZoneInfo(self.timezone) if self.timezone else tzlocal.get_localzone()

    @property
    def chat_model(self) -> str | None:
        """The name of the chat model, if there is one."""
        return self.llm_model or ("lent by Hermes" if self.llm_hermes_home else None)

    def mode_of(self, name: JobName | LaneName) -> Mode:
        is_wanted = {"wander": self.wander, "hindsight": bool(self.hindsight_url)}.get(name, True)
        return self.modes.get(name, "on" if is_wanted and name not in self.reflection_skip else "off")

    @property
    def onnx_file(self) -> str:
        # The default model's 8-bit weights are a quarter of the download, and embed in half the time.
        usual = "model_quantized.onnx" if self.embedder_model == DEFAULT_EMBEDDER else "model.onnx"
        return self.embedder_file or f"onnx/{usual}"

    def secrets(self) -> list[str]:
        return [value.get_secret_value() for _, value in self if isinstance(value, SecretStr)]

    def digest(self) -> str:
        """Tells whether a running service started with these settings. Secrets count only as set or not."""
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()[:16]


def load_settings(home: Home) -> Settings:
    from_environment = {
        name: value for name in Settings.model_fields if (value := os.environ.get(f"WHYSO_{name.upper()}"))
    }
    try:
        return Settings.model_validate(_read_file(home.settings_file) | from_environment)
    except ValidationError as error:
        raise SetupError(
            f"A setting is wrong: {describe_problems(error.errors())}.",
            f"Correct it in {home.settings_file} or in its WHYSO_ environment variable.",
        ) from error


def _read_file(path: Path) -> dict[str, Any]:
    """`[neo4j] uri = …` and `neo4j_uri = …` mean the same."""
    if not path.is_file():
        return {}
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, OSError) as error:
        raise SetupError(f"Cannot read {path}: {error}.", "It must be TOML, saved as UTF-8.") from error
    values: dict[str, Any] = {}
    for key, value in document.items():
        is_a_prefix = isinstance(value, dict) and key != "modes"
        values |= {f"{key}_{k}": v for k, v in value.items()} if is_a_prefix else {key: value}
    for name in values.keys() - Settings.model_fields.keys():
        similar = difflib.get_close_matches(name.lower(), Settings.model_fields, n=1)
        remedy = f"Did you mean {similar[0]}?" if similar else "Remove it."
        raise SetupError(f"{path} has an unknown setting, {name}.", remedy)
    return values
