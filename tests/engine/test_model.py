"""The chat model's path: real graphiti-core and the real openai client, against a scripted server."""

import json
import time

import pytest
from support.chat import edge
from support.service import believed, eventually, fact_with, tell

CHOIR = "Odile conducts the harbour choir"
CHOIR_ROW = edge(CHOIR, "Odile", "CONDUCTS", "harbour choir")


@pytest.fixture
def chat(chat):
    chat.facts = {"harbour choir": [CHOIR_ROW]}
    return chat


@pytest.fixture
def owner(own_service, chat):
    own_service.configure(**chat.settings, noticer=False)  # or it would keep these sentences first
    return own_service.client()


def test_the_noticer_chooses_the_turns_and_what_it_kept_is_not_added_again(own_service, chat):
    said = "my son cant have sesame, he swells up"
    chat.facts = {"sesame": [edge("User's son cannot have sesame", "User's son", "CANNOT_HAVE", "sesame")]}
    own_service.configure(**chat.settings)
    owner = own_service.client()

    tell(owner, "I would like a limerick about a goose, and make it rhyme properly this time.")
    assert chat.requests == []
    tell(owner, said)
    assert (chat.kinds(), believed(owner)) == (["CombinedExtraction"], {said: "active"})


def test_m3_b5_and_c1_good_rows_are_kept_bad_ones_counted_and_routine_costs_nothing(owner, chat, cypher):
    routine = [{"text": "ok, thanks"}, {"text": "hmm"}]
    routine += [{"text": "check the queue"}, {"role": "assistant", "text": "all clear"}] * 48
    routine += [{"text": "Hourly heartbeat, queue depth nominal"}] * 48
    owner.add(routine, wait=True)
    assert (chat.requests, believed(owner)) == ([], {})

    chat.wrap = lambda content: f'<think>{{"a": 1}}</think>```json\n{content}\n```'
    chat.facts["harbour choir"] += [{"fact": 7}, edge("Odile owns a yacht", "Odile", "OWNS", "yacht")]
    tell(owner, f"Guess what. {CHOIR}.")

    [belief] = owner.why(fact_with(owner, "choir").id).beliefs
    assert believed(owner) == {CHOIR: "active"}
    assert [(e.quote, e.method, e.authority) for e in belief.evidence] == [(f"{CHOIR}.", "model", "user")]
    assert chat.kinds() == ["CombinedExtraction"]
    model = owner.status().model
    assert (model.calls, model.tokens, model.accepted, model.rejected) == (1, 1000, 1, 2)
    assert cypher("MATCH (n) WHERE n:Episodic OR n.group_id IS NOT NULL RETURN n") == []


def test_the_model_judges_and_our_rules_decide(owner, chat):
    chat.facts = {
        "harbour choir": [CHOIR_ROW],
        "choirmaster": [edge("Odile is choirmaster at the harbour", "Odile", "IS", "choirmaster")],
        "baton": [edge("Odile handed over the choir baton", "Odile", "HANDED_OVER", "choir baton")],
        "40 singers": [edge("Odile rehearses 40 singers", "Odile", "REHEARSES", "40 singers")],
        "Odile Marchand": [edge("Odile Marchand composes carols", "Odile Marchand", "COMPOSES", "carols")],
    }
    tell(owner, CHOIR)

    chat.judge = lambda prompt: {"duplicate_facts": [0, 99, "x"], "contradicted_facts": []}
    tell(owner, "Odile became choirmaster at the harbour", "Odile rehearses 40 singers for the choir")
    assert len(fact_with(owner, CHOIR).sources) == 2
    assert "Odile rehearses 40 singers" in believed(owner), "another number is never a duplicate"

    chat.judge = lambda prompt: {"duplicate_facts": [], "contradicted_facts": [0]}
    chat.dates = [{"valid_at": "2026-06-21T00:00:00", "invalid_at": None}]
    tell(owner, "Odile handed over the choir baton at the summer solstice", tz="Asia/Tokyo")
    baton = fact_with(owner, "baton")
    assert (baton.status, baton.valid_from.isoformat()) == ("contested", "2026-06-21T00:00:00+09:00")

    chat.judge, chat.same_names = lambda prompt: {"duplicate_facts": [], "contradicted_facts": []}, {0: 0}
    tell(owner, "Odile Marchand composes carols")
    assert (owner.entity("Odile").maybe_same_as, owner.entity("Odile").aliases) == (["Odile Marchand"], [])


def test_a_conversation_is_read_in_batches_and_again_whole_when_it_ends(owner, chat):
    for turn in range(20):
        text = f"Noted, point {turn}." if turn % 2 else f"My garden plot number {turn} grows beans well."
        owner.add([{"session": "s", "role": "assistant" if turn % 2 else "user", "text": text}])
    eventually(lambda: owner.status().pending == 0)
    assert len(chat.requests) == 1

    owner.add([{"session": "s", "text": "I sow the beans, and Odile conducts the harbour choir"}], wait=True)
    owner.end_session("s")
    eventually(lambda: len(chat.requests) == 3 and owner.status().pending == 0)

    assert "[Episode 10]" in chat.requests[-1]["messages"][-1]["content"]
    assert len(fact_with(owner, "choir").sources) == 1
    owner.end_session("s")
    assert owner.status().model.waiting == 0


def test_enrich_says_what_it_will_cost_and_a_stray_key_spends_nothing(own_service, chat, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "stray")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{chat.url}/v1")
    client = own_service.client()
    tell(client, CHOIR, "I live in Porto", "thanks")
    assert "No chat model is set" in own_service.cli("enrich", fails=True).stderr
    own_service.configure(**chat.settings)
    chat.facts["Porto"] = [edge("The user resides in Porto", "User", "RESIDES_IN", "Porto")]

    estimate = own_service.cli("enrich", stdin="")
    assert "2 memories to read: 2 to 10 calls" in estimate.stderr
    assert chat.requests == []

    own_service.cli("enrich", "--yes")
    assert set(believed(client)) == {CHOIR, "User lives in Porto"}
    assert (len(chat.requests), client.enrich().memories) == (2, 0)


def test_an_endpoint_that_refuses_our_options_is_asked_plainly(owner, chat):
    def refuse(request):
        return "response_format" in json.loads(request.body) and not request.reply(400, {"error": {"message": "no"}})

    chat.fault = refuse
    tell(owner, CHOIR)
    assert believed(owner) == {CHOIR: "active"}


@pytest.mark.parametrize(
    ("refused", "complaint", "sent_after"),
    [
        (
            "max_tokens",
            "Use 'max_completion_tokens' instead of 'max_tokens'.",
            {"max_completion_tokens", "temperature"},
        ),
        ("temperature", "Unsupported value: 'temperature'.", {"max_tokens"}),
    ],
)
def test_only_the_option_that_an_endpoint_names_is_changed(owner, chat, refused, complaint, sent_after):
    chat.fault = lambda request: (
        refused in chat.requests[-1] and not request.reply(400, {"error": {"message": complaint}})
    )
    tell(owner, CHOIR)

    assert believed(owner) == {CHOIR: "active"}
    assert chat.requests[-1].keys() == {"model", "messages", "response_format", *sent_after}
    schema = chat.requests[-1]["response_format"]["json_schema"]["schema"]
    objects = [schema, *schema.get("$defs", {}).values()]
    assert all(each["required"] == list(each["properties"]) and not each["additionalProperties"] for each in objects)


def test_a_prompt_that_the_endpoint_cut_silently_is_a_failure_that_names_the_remedy(owner, chat):
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": '{"edges": []}'}}
    usage = {"prompt_tokens": 2048, "completion_tokens": 9, "total_tokens": 2057}
    chat.fault = lambda request: not request.reply(200, {"choices": [choice], "usage": usage})
    added = owner.add([{"text": f"{CHOIR}. {'The altos sang well that evening. ' * 400}"}], wait=True)
    assert "OLLAMA_CONTEXT_LENGTH" in " ".join(added.warnings)


def test_m5_failures_are_counted_across_restarts_then_parked_and_shown(own_service, owner, chat):
    faults = [
        lambda request: time.sleep(1.5),
        lambda request: chat.say(request, "<think>hmm</think>"),
        lambda request: chat.say(request, '{"edges": [', "length"),
        lambda request: request.reply(500, {}),
        lambda request: request.reply(429, {}),
    ]
    chat.fault = lambda request: faults[len(chat.requests) - 1](request) or True
    own_service.configure(llm_timeout_seconds=1, llm_retry_seconds=0.02)

    added = owner.add([{"text": CHOIR}], wait=True)
    assert added.pending == 1
    assert "It will be tried again" in added.warnings[0]
    for _ in range(5):
        own_service.stop()
        owner.status()

    eventually(lambda: owner.status().model.parked == 1)
    assert len(chat.requests) == owner.status().model.attempts == owner.status().model.calls == 5
    assert "parked; `whyso enrich`" in own_service.cli("status").stderr
    assert CHOIR in owner.recall("Who conducts the choir?").context
    chat.fault = lambda request: False
    assert owner.enrich(confirm=True).waiting == 0
    assert believed(owner) == {CHOIR: "active"}


def test_m5_retry_after_and_the_daily_cap_hold_across_restarts(own_service, owner, chat, cypher):
    chat.fault = lambda request: len(chat.requests) >= 8 and not request.reply(429, {}, {"Retry-After": "3600"})
    tell(owner, *(f"My allotment bed {number} floods badly" for number in range(8)))
    own_service.stop()

    paused = owner.add([{"text": CHOIR}], wait=True)

    assert "asked to be left alone" in paused.warnings[0]
    assert len(chat.requests) == 8

    cypher("MATCH (store:WhysoStore) SET store.model_paused_until = 0")
    chat.fault = lambda request: False
    own_service.configure(llm_daily_calls=9)
    eventually(lambda: any("cap" in problem.message for problem in owner.status().problems))
    own_service.configure(llm_daily_calls=100, llm_daily_tokens=owner.status().model.tokens)
    assert "cap on the chat model" in own_service.cli("enrich", "--yes", fails=True).stderr
    assert (len(chat.requests), owner.status().model.waiting) == (9, 1)
