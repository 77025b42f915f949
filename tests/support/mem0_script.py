"""One program for both: `mem0_script.py mem0 FOLDER EMBEDDER_URL`, or `mem0_script.py whyso FOLDER`."""

import json
import sys

if sys.argv[1] == "mem0":
    from mem0 import Memory

    model = {"api_key": "none", "openai_base_url": sys.argv[3]}
    memory = Memory.from_config(
        {
            "embedder": {"provider": "openai", "config": model | {"embedding_dims": 384}},
            "llm": {"provider": "openai", "config": model},
            "vector_store": {"provider": "qdrant", "config": {"path": f"{sys.argv[2]}/q", "embedding_model_dims": 384}},
            "history_db_path": f"{sys.argv[2]}/history.db",
        }
    )
else:
    from whyso.integrations.mem0 import Memory

    memory = Memory(home=sys.argv[2])


def fails(call, *arguments, **options):
    try:
        call(*arguments, **options)
    except ValueError:
        return True
    return False


def listed(**filters):
    return sorted(memory.get_all(filters=filters)["results"], key=lambda item: item["memory"])


def best(query, **filters):
    return memory.search(query, filters=filters, top_k=1)


chat = [
    {"role": "system", "content": "Be brief"},
    {"role": "user", "content": "My favourite tea is rooibos", "name": "Ana"},
    {"role": "assistant", "content": "Kettles should be descaled monthly"},
]
steps = {"add chat": memory.add(chat, user_id="ana", agent_id="butler", metadata={"rank": 2}, infer=False)}
steps["add text"] = memory.add("I live in Lisbon", user_id="ana", run_id="monday", infer=False)
steps["add other"] = memory.add(
    {"role": "user", "content": "I live in Ghent"}, user_id="bo", agent_id="butler", infer=False
)
steps["add expired"] = memory.add("The voucher is valid", user_id="ana", expiration_date="2001-01-01", infer=False)
home = steps["add text"]["results"][0]["id"]
steps |= {
    "get": memory.get(home),
    "user": listed(user_id="ana"),
    "agent": listed(agent_id="butler"),
    "run": listed(user_id="ana", run_id="monday"),
    "expired": len(memory.get_all(filters={"user_id": "ana"}, show_expired=True)["results"]),
    "search": best("Where do I live?", user_id="ana"),
    "search other": best("Where do I live?", agent_id="butler", user_id="bo"),
    "search metadata": best("What tea do I drink?", user_id="ana", rank={"gte": 2}),
    "search nobody": best("Where do I live?", user_id="cy"),
    "update": memory.update(home, "I live in Porto", metadata={"checked": True}),
    "updated": best("Where do I live?", user_id="ana"),
    "delete": memory.delete(home),
    "deleted": memory.get(home),
    "history": memory.history(home),
    "delete all": memory.delete_all(user_id="ana", agent_id="butler"),
    "left": [listed(user_id="ana"), listed(user_id="bo")],
    "errors": [
        fails(memory.delete, home),
        fails(memory.update, home, "x"),
        fails(memory.search, "x", user_id="ana"),
        fails(memory.search, "x", filters={"user_id": "ana"}, top_k=-1),
        fails(memory.get_all),
        fails(memory.delete_all),
        fails(memory.add, "x", user_id="a b"),
    ],
}

for text, metadata in {
    "a": {"shop": {"city": "Porto"}, "tags": ["x", "y"], "n": 1, "due": "2026-03-10T08:00:00+09:00", "id": "doc"},
    "b": {"shop": {"city": "Faro"}, "tags": ["x"], "n": True, "due": "2026-03-10T01:00:00Z", "cups": [{"ml": 90}]},
    "c": {"tags": [], "n": 7.5, "due": "2026-03-10", "cups": [{"ml": 200}, {"ml": 50}], "shop": None},
    "d": {"created_at": "2020-05-01T12:00:00+00:00", "expiration_date": "2999-01-01", "n": [0, 9]},
    "e": {"expiration_date": "2001-01-01"},
    "f": {"expiration_date": "12/01"},
}.items():
    last = memory.add(f"Tea {text}", user_id="di", metadata=metadata, infer=False)["results"][0]["id"]
FILTERS = [
    *({"shop.city": wanted} for wanted in ("Porto", "*", {"ne": "Porto"}, {"nin": ["Faro"]}, ["Faro", "Braga"])),
    *({"tags": wanted} for wanted in ("y", {"ne": "x"}, {"nin": ["y"]}, {"in": ["y", "z"]})),
    *({"n": wanted} for wanted in (1, True, {"gte": 1}, {"gt": "5"}, {"gt": 2, "lt": 8})),
    *({"due": {test: "2026-03-10T00:00:00Z"}} for test in ("lt", "lte", "gt", "gte")),
    *({path: {"lt": 100}} for path in ("cups[].ml", "cups[0].ml", "cups.ml")),
    *({logic: [{"shop.city": "Porto"}, {"tags": "x"}]} for logic in ("OR", "$or", "NOT", "$not", "$and")),
    *({logic: [{"shop": "*"}, {"n": 1}]} for logic in ("OR", "NOT", "AND")),
    {"created_at": {"lt": "2021-01-01"}},
    {"expiration_date": {"gt": "2500-01-01"}},
    {"agent_id": "*"},
    {"id": "doc"},
]
steps["filters"] = {str(each): [item["memory"] for item in listed(user_id="di", **each)] for each in FILTERS}
steps["from metadata"] = listed(user_id="di")[1:]
steps["its own times"] = [(item["created_at"], item["updated_at"]) for item in listed(user_id="di", data="Tea d")]
memory.update(last, metadata={"expiration_date": "2001-01-01"})
steps["expired by an update"] = listed(user_id="di", data="Tea f")
memory.update(last, expiration_date=None)
steps["no longer expired"] = [item["memory"] for item in listed(user_id="di", data="Tea f")]
steps["errors"] += [fails(listed, user_id="di", **each) for each in ({"n": {"gt": "few"}}, {"OR": ["n"]})]
print(json.dumps(steps))
