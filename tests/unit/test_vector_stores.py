"""One contract for both adapters. qdrant-client's local mode stands in for a server."""

from unittest.mock import patch

import numpy as np
import pytest
from qdrant_client import QdrantClient

from whyso.ingest.embed import NearestItems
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


def test_a_bulk_import_into_a_large_space_finds_neighbours_in_what_it_brought(tmp_path):
    vectors = np.eye(80).tolist()
    old = Point("old", 0, "a", None, 0, vectors[0])
    first = [Point(f"first-{n}", 0, "a", None, 0, vectors[n]) for n in range(40)]
    second = [Point(f"second-{n}", 0, "a", None, 0, vectors[n]) for n in range(40)]
    store = EmbeddedQdrant(tmp_path)
    store.recreate(IndexLabel(id="one", embedder="model", probe=vectors[0]))
    store.upsert([old, *first, *second])
    sizes = {}
    nearest = NearestItems(store, sizes.get)

    def twins(space, size, points):
        sizes[space] = size
        return {item for item, cosine in nearest.cosines(space, points)[0].items() if cosine > 0.9}

    assert twins("a", 100_000, first) == {"first-0"}
    assert twins("a", 100_000, second) == {"first-0", "second-0"}
    assert twins("b", 100_000, second) == {"second-0"}
    assert twins("a", 100_000, second[:1]) == twins("a", 81, second) == {"old", "first-0", "second-0"}
    store.close()


@pytest.mark.filterwarnings("ignore:Payload indexes have no effect")
def test_a_qdrant_collection_is_sharded_by_setting_has_a_tenant_index_and_leaves_others_alone(tmp_path):
    qdrant = QdrantClient(path=str(tmp_path))
    qdrant.create_collection("theirs", {})
    with (
        patch.object(qdrant, "create_collection", wraps=qdrant.create_collection) as created,
        patch.object(qdrant, "create_payload_index", wraps=qdrant.create_payload_index) as indexed,
    ):
        for _ in range(2):
            QdrantServer(qdrant, "whyso-a", shards=6, replicas=2).recreate(IndexLabel(id="a", embedder="e", probe=[1]))

    assert created.call_args.kwargs.items() >= {"shard_number": 6, "replication_factor": 2}.items()
    assert [call.args[2].is_tenant for call in indexed.call_args_list if call.args[1] == "space"] == [True, True]
    assert {each.name for each in qdrant.get_collections().collections} == {"theirs", "whyso-a"}
