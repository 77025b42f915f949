"""What the first run fetches: Neo4j's jars and the embedder's files. Each is checked before use."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path, PurePosixPath

import httpx
from socksio import SOCKSError

from whyso.model.errors import SetupError
from whyso.model.operations import Progress
from whyso.model.proxies import route_to
from whyso.model.settings import DEFAULT_EMBEDDER, Settings

OnProgress = Callable[[Progress], None]

_ATTEMPTS = 3
_CONNECTIONS = 6

# Pinned, because stored vectors are only comparable with those of the same weights.
_DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_MULTILINGUAL_REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
_COMPANIONS = ("config.json", "tokenizer.json", "tokenizer_config.json")
# In ONNX's protobuf: the key "location", then the length and the name of a file.
_EXTERNAL_DATA = re.compile(rb"(?s)\n\x08location\x12(.)(\w[\w.-]*)")
_LARGEST_GRAPH = 20_000_000  # bytes, without its weights


@dataclass(frozen=True)
class Download:
    url: str
    target: Path
    size: int
    sha256: str

    def is_intact(self) -> bool:
        return self.target.is_file() and _checksum(self.target, self.target.stat().st_ctime_ns) == self.sha256


@cache
def _checksum(path: Path, changed_at: int) -> str:
    """Four models share the embedder's file, and it is read once unless it changes."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def fetch_all(downloads: Sequence[Download], stage: str, on_progress: OnProgress | None = None) -> None:
    """Fetch whatever is missing or damaged. A file appears whole or not at all, so homes can share the cache."""
    if not (missing := [each for each in downloads if not each.is_intact()]):
        return
    import pooch

    pooch.get_logger().setLevel("ERROR")
    received: dict[str, int] = {}
    total = sum(each.size for each in missing)

    def receive(url: str, path: str, _: object) -> None:
        """pooch's own client would go by other proxies and certificates than the rest of whyso."""
        with http.stream("GET", url) as reply, Path(path).open("wb") as file:
            for chunk in reply.raise_for_status().iter_bytes():
                file.write(chunk)
                received[url] = file.tell()
                if on_progress:
                    on_progress(Progress(stage=stage, done=sum(received.copy().values()), total=total))

    def fetch(each: Download, attempts: int = _ATTEMPTS) -> None:
        try:
            each.target.parent.mkdir(parents=True, exist_ok=True)
            pooch.retrieve(each.url, each.sha256, each.target.name, each.target.parent, downloader=receive)
        except (httpx.HTTPError, SOCKSError, ValueError) as error:
            if attempts > 1:
                return fetch(each, attempts - 1)
            remedy = "Check the connection and run the command again; the files that are finished are kept."
            raise SetupError(f"Could not download {each.url}: {_cause(error)}.", remedy) from error
        except OSError as error:
            remedy = "Free some space, or set WHYSO_CACHE."
            raise SetupError(f"Cannot write to {each.target.parent}: {error.strerror}.", remedy) from error

    route = route_to(missing[0].url)
    with httpx.Client(follow_redirects=True, timeout=60, **route) as http, ThreadPoolExecutor(_CONNECTIONS) as pool:
        list(pool.map(fetch, missing))


def _cause(error: Exception) -> str:
    if isinstance(error, httpx.HTTPStatusError):
        return f"the server answered {error.response.status_code}"
    return "its checksum is wrong" if isinstance(error, ValueError) else str(error) or type(error).__name__


def fetch_neo4j(settings: Settings, on_progress: OnProgress | None = None) -> list[Download]:
    """Neo4j Community is GPLv3, so it is fetched and never bundled."""
    from jgo.constants import MAVEN_CENTRAL_URL

    repository = settings.neo4j_mirror or MAVEN_CENTRAL_URL
    folder = settings.cache / "neo4j"
    rows = (line.split("\t") for line in (files("whyso.runtime") / "neo4j-jars.tsv").read_text().splitlines())
    jars = [
        Download(f"{repository}/{path}", folder / PurePosixPath(path).name, int(size), sha) for path, size, sha in rows
    ]
    fetch_all(jars, "Downloading Neo4j", on_progress)
    return jars


def fetch_embedder(settings: Settings, on_progress: OnProgress | None = None) -> Path:
    """The path of the ONNX file, with its tokenizer in the same folder or the one above."""
    own_folder = Path(settings.embedder_model).expanduser()
    if own_folder.is_absolute():
        return own_folder / settings.onnx_file
    if settings.embedder_model == DEFAULT_EMBEDDER and not settings.embedder_file:
        return _fetch_default(settings, on_progress)
    return _fetch_from_hub(settings)


def fetch_noticers_base(settings: Settings, on_progress: OnProgress | None = None) -> Path:
    """It is the default embedder, whichever embedder is in use."""
    try:
        return _fetch_default(settings, on_progress)
    except SetupError as error:
        raise SetupError(error.message, f"{error.remedy} To do without the noticer, set noticer = false.") from error


def fetch_multilingual_base(settings: Settings, on_progress: OnProgress | None = None) -> Path:
    """The path of its weights, with its tokenizer beside them."""
    downloads = _pinned(settings, _MULTILINGUAL, _MULTILINGUAL_REVISION, "multilingual-files.tsv")
    try:
        fetch_all(downloads, "Downloading the multilingual noticer", on_progress)
    except SetupError as error:
        raise SetupError(error.message, f"{error.remedy} To do without it, unset noticer_languages.") from error
    return downloads[0].target


def _fetch_default(settings: Settings, on_progress: OnProgress | None) -> Path:
    downloads = _pinned(settings, DEFAULT_EMBEDDER, _DEFAULT_REVISION, "embedder-files.tsv")
    fetch_all(downloads, "Downloading the embedder", on_progress)
    return downloads[0].target.with_name("model_quantized.onnx")


def _pinned(settings: Settings, model: str, revision: str, listed_in: str) -> list[Download]:
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    source = f"{hub}/{model}/resolve/{revision}"
    folder = settings.cache / "embedders" / f"{PurePosixPath(model).name}-{revision[:8]}"
    manifest = (files("whyso.runtime") / listed_in).read_text()
    return [
        Download(f"{source}/{path}", folder / PurePosixPath(path).name, int(size), sha256)
        for path, size, sha256 in (line.split("\t") for line in manifest.splitlines())
    ]


def _fetch_from_hub(settings: Settings) -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    import httpx2
    from huggingface_hub import hf_hub_download

    folder = settings.cache / "embedders" / settings.embedder_model.replace("/", "--")
    for name in _files_of_a_model(folder, settings.onnx_file):
        try:
            if not (folder / name).exists():
                hf_hub_download(settings.embedder_model, name, local_dir=folder)
        except (OSError, ValueError, httpx2.HTTPError, httpx2.InvalidURL, SOCKSError) as error:
            raise SetupError(
                f"Could not download {name} of the embedder {settings.embedder_model} ({type(error).__name__}).",
                "Check the connection, and that embedder_model names a model with that ONNX file.",
            ) from error
    return folder / settings.onnx_file


def _files_of_a_model(folder: Path, onnx_file: str) -> Iterator[str]:
    """A large model's file names others beside it, which hold its weights. So fetch each before asking for the next."""
    yield from (onnx_file, *_COMPANIONS)
    with (folder / onnx_file).open("rb") as file:
        named = _EXTERNAL_DATA.finditer(file.read(_LARGEST_GRAPH))
    names = {found[2][: found[1][0]].decode() for found in named}
    yield from (str(PurePosixPath(onnx_file).with_name(name)) for name in sorted(names))
