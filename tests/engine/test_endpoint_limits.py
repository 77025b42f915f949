"""The limits of embedders, and of the servers that run them."""

import json
import threading
from types import SimpleNamespace

import pytest
from support.service import eventually

from whyso import UnavailableError
from whyso.language.passages import passages_of
from whyso.model.settings import Settings
from whyso.runtime.downloads import _files_of_a_model
from whyso.vectors import embedder as embedders

LOG = "".join(f"2026-05-01T10:{n:02}:11Z w-{n % 4} 0x{n * 7919:x}/{n};[ok] " for n in range(60))


def test_batches_shrink_to_what_the_server_takes(endpoint):
    answer, sizes = endpoint.answer, []

    def at_most_ten(request):
        sizes.append(len(json.loads(request.body)["input"]))
        return answer(request) if sizes[-1] <= 10 else request.reply(413, {})

    endpoint.answer, remote = at_most_ten, embedders.EndpointEmbedder(Settings(**endpoint.settings))
    texts = [f"note {n}" for n in range(20)]
    assert (remote.embed_documents(texts) == remote.embed_documents(texts)).all()
    assert (sizes, endpoint.texts) == ([20, 10, 10, 10, 10], texts * 2)


def test_a_server_that_is_loading_its_model_is_not_hung_up_on(endpoint, monkeypatch):
    answer, given_up, waiting = endpoint.answer, threading.Event(), []

    def slowly(request):
        given_up.wait(30)
        request.connection.settimeout(0.2)
        try:
            waiting.append(request.connection.recv(1) != b"")
        except TimeoutError:
            waiting.append(True)
        answer(request)

    endpoint.answer = slowly
    monkeypatch.setattr(embedders, "_QUERY_SECONDS", 0.3)
    with pytest.raises(UnavailableError):
        embedders.EndpointEmbedder(Settings(**endpoint.settings)).embed_query("Where do I live?")
    given_up.set()
    assert eventually(lambda: waiting) == [True]


@pytest.mark.parametrize("text", [LOG, "The harbour is calm today. " * 80 + "港口今天风平浪静。" * 200])
def test_no_passage_or_query_is_longer_than_the_embedder_reads(embedder, endpoint, text):
    embedders.EndpointEmbedder(Settings(**endpoint.settings)).embed_query(f"{text} How hot is the kiln?")
    tokenizer = type(embedder._tokenizer).from_str(embedder._tokenizer.to_str())
    tokenizer.no_truncation()

    assert max(len(tokenizer.encode(each)) for each in [*passages_of(text), *endpoint.texts]) <= 512
    assert endpoint.texts[0].endswith("How hot is the kiln?")


def test_the_weights_that_a_large_model_keeps_beside_it_are_fetched_too(tmp_path):
    (tmp_path / "onnx").mkdir()
    (tmp_path / "onnx/model.onnx").write_bytes(b"j\x1b\n\x08location\x12\x0fmodel.onnx_dataj\x0b\n\x06offset" * 2)
    assert list(_files_of_a_model(tmp_path, "onnx/model.onnx"))[4:] == ["onnx/model.onnx_data"]


def test_points_go_to_a_qdrant_server_in_slices():
    from whyso.vectors.qdrant_server import QdrantServer
    from whyso.vectors.store import Point

    sizes = []
    client = SimpleNamespace(upsert=lambda _, rows, wait: sizes.append(len(rows)))
    QdrantServer(client, "c").upsert([Point("m_1", n, "s", None, 0, [0.1] * 3072) for n in range(600)])
    assert sum(sizes) == 600 and max(sizes) < 250
