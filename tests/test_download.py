import hashlib
import random

import pytest
from support.loopback import LoopbackServer
from support.service import Service

from whyso import SetupError
from whyso.runtime.download import Download, fetch_all

CONTENT = random.Random(1).randbytes(300_000)


class Mirror(LoopbackServer):
    def __init__(self):
        super().__init__()
        self.content, self.status, self.cut_after, self.resumes = CONTENT, 200, None, True
        self.starts = []

    def answer(self, request):
        start = int(request.headers.get("Range", "bytes=0-")[6:-1]) if self.resumes else 0
        self.starts.append(start)
        rest = self.content[start:]
        request.reply(206 if start else self.status, rest[: self.cut_after], {"Content-Length": len(rest)})


@pytest.fixture
def mirror():
    with Mirror() as server:
        yield server


@pytest.fixture
def download(mirror, tmp_path):
    return Download(f"{mirror.url}/a.jar", tmp_path / "a.jar", len(CONTENT), hashlib.sha256(CONTENT).hexdigest())


@pytest.mark.parametrize(("resumes", "start"), [(True, 150_000), (False, 0)])
def test_an_interrupted_download_is_named_and_then_finished(mirror, download, resumes, start):
    mirror.cut_after = 50_000
    with pytest.raises(SetupError, match="resumes where it stopped"):
        fetch_all([download], "Downloading")
    assert not download.target.exists()

    mirror.cut_after, mirror.resumes, progress = None, resumes, []
    fetch_all([download], "Downloading", progress.append)

    assert download.target.read_bytes() == CONTENT
    assert mirror.starts[-1] == start
    assert progress[-1].done == progress[-1].total == len(CONTENT)


def test_a_wrong_checksum_is_never_used(mirror, download):
    mirror.content = CONTENT[::-1]
    with pytest.raises(SetupError, match="checksum is wrong"):
        fetch_all([download], "Downloading")
    assert not download.target.exists()
    assert not download.partial.exists()


def test_a_file_is_fetched_once_unless_it_is_damaged(mirror, download):
    fetch_all([download], "Downloading")
    fetch_all([download], "Downloading")
    assert mirror.starts == [0]

    download.target.write_bytes(CONTENT[::-1])
    fetch_all([download], "Downloading")
    assert download.target.read_bytes() == CONTENT


def test_a_mirror_without_neo4j_is_named(mirror, tmp_path):
    mirror.status = 404
    service = Service(tmp_path / "home")
    failed = service.cli("up", fails=True, WHYSO_CACHE=str(tmp_path / "cache"), WHYSO_NEO4J_MIRROR=mirror.url)
    assert f"Could not download {mirror.url}/" in failed.stderr
    assert "answered 404" in failed.stderr
