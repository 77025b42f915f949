"""Runs in Hermes's environment: job.json in, rankings.json out. Each message is one fact."""

import json
from pathlib import Path
from time import perf_counter

from plugins.memory.holographic.retrieval import FactRetriever
from plugins.memory.holographic.store import MemoryStore

job, results = json.loads(Path("job.json").read_text()), []
for number, conversation in enumerate(job["conversations"]):
    store = MemoryStore(db_path=f"{number}.db")
    store._rebuild_bank = lambda category: None  # quadratic, and `search` does not read the banks
    messages = {store.add_fact(text): message for message, text in conversation["texts"].items()}
    retriever, rankings = FactRetriever(store=store), []
    for prompt in conversation["prompts"]:
        started = perf_counter()
        found = retriever.search(prompt, limit=20)
        rankings.append(([messages[fact["fact_id"]] for fact in found], perf_counter() - started))
    results.append(rankings)
Path("rankings.json").write_text(json.dumps(results))
