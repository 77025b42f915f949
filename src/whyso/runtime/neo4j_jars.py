"""The jars that make up Neo4j Community. They are GPLv3, so they are fetched and never bundled."""

from importlib.resources import files
from pathlib import PurePosixPath

from whyso.model.settings import Settings
from whyso.runtime.download import Download, OnProgress, fetch_all


def neo4j_jars(settings: Settings) -> list[Download]:
    from jgo.constants import MAVEN_CENTRAL_URL

    repository = settings.neo4j_mirror or MAVEN_CENTRAL_URL
    folder = settings.cache / "neo4j"
    rows = (line.split("\t") for line in (files("whyso.runtime") / "neo4j-jars.tsv").read_text().splitlines())
    return [
        Download(f"{repository}/{path}", folder / PurePosixPath(path).name, int(size), sha256)
        for path, size, sha256 in rows
    ]


def fetch_neo4j(settings: Settings, on_progress: OnProgress | None = None) -> list[Download]:
    jars = neo4j_jars(settings)
    fetch_all(jars, "Downloading Neo4j", on_progress)
    return jars
