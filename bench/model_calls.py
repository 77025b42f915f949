"""Calls to a scripted chat model for one 20-turn conversation: whyso beside stock Graphiti's add_episode.

Usage: PYTHONPATH=tests python -m bench.model_calls
"""

import os

os.environ["GRAPHITI_TELEMETRY_ENABLED"] = "false"

import asyncio
import logging
import tempfile
from collections import Counter
from datetime import UTC, datetime, timedelta

from graphiti_core import Graphiti
from graphiti_core.cross_encoder import CrossEncoderClient
from graphiti_core.embedder import EmbedderClient
from graphiti_core.llm_client import LLMConfig
from graphiti_core.llm_client.openai_generic_client import OpenAIGenericClient
from support.chat import ChatEndpoint, edge
from support.service import Service, eventually

from bench.stores import embedder

# What the user says, and the subject, relation and value that the scripted model finds in it.
USER_TURNS = [
    ("Odile conducts the harbour choir.", ("Odile", "CONDUCTS", "harbour choir")),
    ("Can you find me a carol for four voices?", None),
    ("The choir rehearses in the old sail loft.", ("choir", "REHEARSES_IN", "old sail loft")),
    ("Odile tuned the piano last Tuesday.", ("Odile", "TUNED", "piano")),
    ("ok, thanks", None),
    ("Tom accompanies the choir on the organ.", ("Tom", "ACCOMPANIES", "choir")),
    ("The choir sings at the lifeboat gala.", ("choir", "SINGS_AT", "lifeboat gala")),
    ("Odile arranges the shanties for the choir.", ("Odile", "ARRANGES", "shanties")),
    ("Tom repairs the organ bellows.", ("Tom", "REPAIRS", "organ bellows")),
    ("The choir now rehearses in the chapel.", ("choir", "REHEARSES_IN", "chapel")),
]
TURNS = [turn for text, _ in USER_TURNS for turn in (("user", text), ("assistant", "I see. Tell me more."))]
START = datetime(2026, 3, 14, 18, tzinfo=UTC)


class Script(ChatEndpoint):
    """Also answers the prompts that only stock Graphiti sends, with the same facts."""

    def __init__(self):
        super().__init__()
        self.facts = {text: [edge(text, *triple)] for text, triple in USER_TURNS if triple}
        self.turn = ""

    def reply(self, kind, prompt):
        rows = self.facts.get(self.turn, [])
        names = [row[end] for row in rows for end in ("source_entity_name", "target_entity_name")]
        stock = {
            "ExtractedEntities": {"extracted_entities": [{"name": name, "entity_type_id": 0} for name in names]},
            "ExtractedEdges": {"edges": rows},
            "EdgeTimestamps": {"valid_at": None, "invalid_at": None},
            "SummarizedEntities": {"summaries": []},
        }
        return stock.get(kind) or super().reply(kind, prompt)


class Embeddings(EmbedderClient):
    async def create(self, input_data):
        return (await self.create_batch([input_data] if isinstance(input_data, str) else input_data))[0]

    async def create_batch(self, input_data_list):
        return embedder().embed_documents(input_data_list).tolist() if input_data_list else []


class NoReranker(CrossEncoderClient):
    """Graphiti would otherwise build one on OpenAI, whose calls the scripted server could not count."""

    async def rank(self, query, passages):
        raise AssertionError("add_episode reranked, so its count of calls would be too low")


def with_whyso(service, space, pause_after):
    """`pause_after` turns, the speaker falls silent for long enough that a batch is read."""
    with service.client(space) as client:
        for number, (role, text) in enumerate(TURNS, start=1):
            message = {"session": "s", "role": role, "text": text, "at": START + timedelta(minutes=number)}
            client.add([message], wait=number % pause_after == 0)
        client.end_session("s")
        eventually(lambda: client.status().pending == 0)


async def with_stock_graphiti(script, bolt_url, password):
    model = OpenAIGenericClient(LLMConfig(api_key="none", base_url=f"{script.url}/v1", model="scripted"))
    graphiti = Graphiti(
        bolt_url, "neo4j", password, llm_client=model, embedder=Embeddings(), cross_encoder=NoReranker()
    )
    await graphiti.build_indices_and_constraints()
    for number, (role, text) in enumerate(TURNS):
        script.turn = text
        await graphiti.add_episode(str(number), f"{role}: {text}", "chat", START + timedelta(minutes=number))
    await graphiti.close()


def report(name, script):
    calls = len(script.requests)
    print(f"| {name} | {calls} | {calls / len(TURNS):.2f} | {dict(Counter(script.kinds()))} |", flush=True)
    script.requests.clear()


def main():
    logging.disable(logging.ERROR)  # stock Graphiti warns of every property that is not in the graph yet
    with tempfile.TemporaryDirectory() as home, Script() as script:
        service = Service(home, **script.settings)
        try:
            print("| System | Calls | For each turn | Of which |\n|---|---|---|---|")
            for name, pause_after in (("no pause", 99), ("one pause", 11), ("a pause after every turn", 1)):
                with_whyso(service, name, pause_after)
                report(f"whyso, {name}", script)
            password = (service.home.neo4j / "password").read_text()
            asyncio.run(with_stock_graphiti(script, service.client().status().neo4j.bolt_url, password))
            report("Graphiti's add_episode", script)
        finally:
            service.stop()


if __name__ == "__main__":
    main()
