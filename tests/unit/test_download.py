"""The first run's downloads."""

import hashlib
import random

import pytest
from support.loopback import LoopbackServer
from support.service import Service

from whyso import SetupError
from whyso.runtime.downloads import Download, fetch_all

CONTENT = random.Random(1).randbytes(300_000)


class Mirror(LoopbackServer):
    def __init__(self):
        super().__init__()
        self.content, self.status, self.cut_after, self.asked = CONTENT, 200, None, 0

    def answer(self, request):
        self.asked += 1
        request.reply(self.status, self.content[: self.cut_after], {"Content-Length": len(self.content)})


@pytest.fixture
def mirror():
    with Mirror() as server:
        yield server


@pytest.fixture
def download(mirror, tmp_path):
    return Download(f"{mirror.url}/a.jar", tmp_path / "a.jar", len(CONTENT), hashlib.sha256(CONTENT).hexdigest())


def test_an_interrupted_download_is_named_and_then_finished(mirror, download):
    mirror.cut_after = 50_000
    with pytest.raises(SetupError, match="run the command again"):
        fetch_all([download], "Downloading")
    assert not download.target.exists()

    mirror.cut_after, progress = None, []
    fetch_all([download], "Downloading", progress.append)

    assert download.target.read_bytes() == CONTENT
    assert progress[-1].done == progress[-1].total == len(CONTENT)


def test_a_wrong_checksum_is_never_used(mirror, download):
    mirror.content = CONTENT[::-1]
    with pytest.raises(SetupError, match="checksum is wrong"):
        fetch_all([download], "Downloading")
    assert list(download.target.parent.iterdir()) == []


def test_a_file_is_fetched_once_unless_it_is_damaged(mirror, download):
    fetch_all([download], "Downloading")
    fetch_all([download], "Downloading")
    assert mirror.asked == 1

    download.target.write_bytes(CONTENT[::-1])
    fetch_all([download], "Downloading")
    assert download.target.read_bytes() == CONTENT


def test_a_mirror_without_neo4j_is_named(mirror, tmp_path):
    mirror.status = 404
    service = Service(tmp_path / "home")
    failed = service.cli("up", fails=True, WHYSO_CACHE=str(tmp_path / "cache"), WHYSO_NEO4J_MIRROR=mirror.url)
    assert f"Could not download {mirror.url}/" in failed.stderr
    assert "answered 404" in failed.stderr
