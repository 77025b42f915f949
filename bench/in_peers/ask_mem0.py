"""Runs in mem0's environment: job.json in, rankings.json out. Each conversation has a store of its own."""

import json
import logging
from pathlib import Path
from time import perf_counter

import numpy as np
from fastembed import SparseTextEmbedding, TextEmbedding
from fastembed.common.model_description import ModelSource, PoolingType
from mem0 import Memory

logging.disable(logging.WARNING)  # about spaCy, on every call
job, results = json.loads(Path("job.json").read_text()), []
onnx_file, name = Path(job["onnx_file"]), "bench/embedder"
TextEmbedding.add_custom_model(name, PoolingType.MEAN, True, ModelSource(hf=name), 384, onnx_file.name)
model = TextEmbedding(name, specific_model_path=str(onnx_file.parent), threads=1)


class Embedder:
    def __init__(self, known):
        self.known = known

    def embed(self, text, memory_action=None):
        return (self.known[text] if memory_action == "add" else next(iter(model.embed([text])))).tolist()


for number, conversation in enumerate(job["conversations"]):
    never_called = {"provider": "openai", "config": {"api_key": "none", "openai_base_url": "http://model.invalid"}}
    qdrant = {"provider": "qdrant", "config": {"path": f"qdrant-{number}", "embedding_model_dims": 384}}
    memory = Memory.from_config(
        {"llm": never_called, "embedder": never_called, "vector_store": qdrant, "history_db_path": ":memory:"}
    )
    vectors = np.load("vectors.npz")[f"arr_{number}"]
    memory.embedding_model = Embedder(dict(zip(conversation["texts"].values(), vectors, strict=True)))
    memory.vector_store._bm25_encoder = SparseTextEmbedding("Qdrant/bm25", specific_model_path=".")
    said = [{"role": "user", "content": text} for text in conversation["texts"].values()]
    added = memory.add(said, user_id="user", infer=False)["results"]
    messages = {stored["id"]: message for stored, message in zip(added, conversation["texts"], strict=True)}
    rankings = []
    for prompt in conversation["prompts"]:
        started = perf_counter()
        found = memory.search(prompt, filters={"user_id": "user"}, top_k=job["top_k"], threshold=0)["results"]
        rankings.append(([messages[hit["id"]] for hit in found], perf_counter() - started))
    results.append(rankings)
    memory.vector_store.client.close()
Path("rankings.json").write_text(json.dumps(results))
