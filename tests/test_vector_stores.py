"""One contract for both adapters. qdrant-client's local mode stands in for a server."""

import pytest
from qdrant_client import QdrantClient

from whyso.model.errors import SetupError
from whyso.model.settings import Settings, load_settings
from whyso.runtime.downloads import fetch_embedder
from whyso.vectors.embedder import LocalEmbedder
from whyso.vectors.qdrant_embedded import EmbeddedQdrant
from whyso.vectors.qdrant_server import QdrantServer
from whyso.vectors.store import IndexLabel, Point, Scope

pytestmark = pytest.mark.filterwarnings("ignore:Payload indexes have no effect")

LABEL = IndexLabel(id="one", embedder="model", probe=[1.0, 0.0])
POINTS = [
    Point("near", 0, "a", at=100, recorded_at=500, vector=[1.0, 0.0]),
    Point("near", 1, "a", at=100, recorded_at=500, vector=[0.0, 1.0]),
    Point("later", 0, "a", at=200, recorded_at=400, vector=[0.8, 0.6]),
    Point("undated", 0, "a", at=None, recorded_at=600, vector=[0.6, 0.8]),
    Point("foreign", 0, "b", at=100, recorded_at=100, vector=[1.0, 0.0]),
]


@pytest.fixture(params=["embedded", "server"])
def connect(request, tmp_path):
    if request.param == "embedded":
        return lambda: EmbeddedQdrant(tmp_path)
    return lambda: QdrantServer(QdrantClient(path=str(tmp_path)), "whyso-test")


@pytest.fixture
def store(connect):
    store = connect()
    assert store.open() is None
    store.recreate(LABEL)
    store.upsert(POINTS)
    yield store
    store.close()


def nearest(store, scope, limit=10):
    return [(match.item, match.passage) for match in store.search([[1.0, 0.0]], scope, limit)[0]]


def test_search_is_best_first_within_the_space_and_upserts_repeat_safely(store):
    store.upsert(POINTS)
    assert nearest(store, Scope("a")) == [("near", 0), ("later", 0), ("undated", 0), ("near", 1)]
    assert store.search([[1.0, 0.0]], Scope("a"), 2)[0][1].cosine == pytest.approx(0.8)


def test_scopes_narrow_the_search(store):
    assert nearest(store, Scope("a", as_of=100), 2) == [("near", 0), ("undated", 0)]
    assert nearest(store, Scope("a", known_at=450)) == [("later", 0)]
    assert nearest(store, Scope("a", between=(101, 201))) == [("later", 0)]
    assert nearest(store, Scope("a", items=["undated", "foreign"])) == [("undated", 0)]


def test_deleting_an_item_takes_all_its_passages(store):
    store.delete(["near"])
    assert nearest(store, Scope("a")) == [("later", 0), ("undated", 0)]


def test_an_index_survives_closing_and_is_emptied_by_recreating(store, connect):
    store.close()
    again = connect()
    assert again.open() == LABEL
    assert len(nearest(again, Scope("a"))) == 4
    again.recreate(LABEL)
    assert nearest(again, Scope("a")) == []
    again.close()


def test_an_embedder_can_come_from_a_folder(embedder, neo4j_home, tmp_path):
    onnx = fetch_embedder(load_settings(neo4j_home))
    settings = Settings(embedder_model=str(onnx.parent), embedder_file=onnx.name)

    own = LocalEmbedder(settings, fetch_embedder(settings))

    assert own.embed_query("a kiln") @ embedder.embed_query("a kiln") == pytest.approx(1, abs=1e-4)
    with pytest.raises(SetupError, match="Cannot load the embedder"):
        LocalEmbedder(settings, tmp_path / "missing.onnx")
