"""Downloads that resume after an interruption and are checked before use."""

import hashlib
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import httpx
from filelock import FileLock
from socksio import SOCKSError

from whyso.model.errors import SetupError
from whyso.model.operations import Progress
from whyso.model.proxies import route_to

OnProgress = Callable[[Progress], None]

_ATTEMPTS = 3
_CONNECTIONS = 6


@dataclass(frozen=True)
class Download:
    url: str
    target: Path
    size: int
    sha256: str

    @property
    def partial(self) -> Path:
        return self.target.with_name(self.target.name + ".part")

    def is_present(self) -> bool:
        return self.target.is_file() and self.target.stat().st_size == self.size

    def is_intact(self) -> bool:
        return self.is_present() and _sha256(self.target) == self.sha256


def fetch_all(downloads: Sequence[Download], stage: str, on_progress: OnProgress | None = None) -> None:
    """Fetch into one folder whatever is missing or damaged there."""
    if all(download.is_intact() for download in downloads):
        return
    folder = downloads[0].target.parent
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock"):  # homes share the cache
            missing = [download for download in downloads if not download.is_intact()]
            _Fetcher(missing, stage, on_progress).run()
    except OSError as error:
        raise SetupError(
            f"Cannot write to {folder}: {error.strerror}.", "Free some space, or set WHYSO_CACHE."
        ) from error


class _Fetcher:
    def __init__(self, downloads: Sequence[Download], stage: str, on_progress: OnProgress | None) -> None:
        self._downloads = downloads
        self._stage = stage
        self._on_progress = on_progress
        self._total = sum(download.size for download in downloads)
        self._received = dict.fromkeys(downloads, 0)
        self._abandoned = threading.Event()

    def run(self) -> None:
        if not self._downloads:  # another home fetched them meanwhile
            return
        route = route_to(self._downloads[0].url)
        with (
            httpx.Client(follow_redirects=True, timeout=60, headers={"Accept-Encoding": "identity"}, **route) as http,
            ThreadPoolExecutor(_CONNECTIONS) as pool,
        ):
            try:
                for fetched in [pool.submit(self._fetch, http, download) for download in self._downloads]:
                    fetched.result()
            finally:
                self._abandoned.set()

    def _fetch(self, http: httpx.Client, download: Download) -> None:
        for _ in range(_ATTEMPTS):
            if self._abandoned.is_set():
                return
            try:
                self._receive(http, download)
            except httpx.HTTPStatusError as error:
                cause = f"the server answered {error.response.status_code}"
            except (httpx.HTTPError, SOCKSError) as error:
                cause = str(error) or type(error).__name__
            else:
                if _sha256(download.partial) == download.sha256:
                    download.partial.replace(download.target)
                    return
                cause = "its checksum is wrong"
                if not self._abandoned.is_set():
                    download.partial.unlink()
        raise SetupError(
            f"Could not download {download.url}: {cause}.",
            "Check the connection and run the command again; it resumes where it stopped.",
        )

    def _receive(self, http: httpx.Client, download: Download) -> None:
        have = download.partial.stat().st_size if download.partial.exists() else 0
        self._report(download, have)
        if have >= download.size:
            return
        with http.stream("GET", download.url, headers={"Range": f"bytes={have}-"} if have else {}) as reply:
            reply.raise_for_status()
            resumed = reply.status_code == httpx.codes.PARTIAL_CONTENT
            with download.partial.open("ab" if resumed else "wb") as file:
                for chunk in reply.iter_bytes():
                    file.write(chunk)
                    self._report(download, file.tell())
                    if self._abandoned.is_set() or file.tell() > download.size:
                        return

    def _report(self, download: Download, received: int) -> None:
        self._received[download] = received
        if self._on_progress:
            done = sum(self._received.values())
            self._on_progress(Progress(stage=self._stage, done=done, total=self._total))


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
