"""What use teaches: learned edges, the profile's order, the counts, and procedures."""

import uuid

import pytest
from support.graph import apart
from support.service import files_holding, tell

from whyso import InvalidInputError

KEYS = ["The spare key for the shed hangs behind the boiler.", "We lent the spare key to Ingrid at number nine."]
ASKED = "Where is the spare key?"
RELEASE = ["terminal: make check", "terminal: git tag v1.4", "terminal: ./publish --channel stable"]


def talk(client, prompt, reply, *follow_ups, **of_the_reply):
    session = uuid.uuid4().hex
    recalled = client.recall(prompt, session=session)
    turns = [{"text": prompt}, {"text": reply, "role": "assistant", **of_the_reply}, *({"text": t} for t in follow_ups)]
    client.add([turn | {"session": session} for turn in turns], wait=True)
    assert [job.error for job in client.reflect("learn", "procedures").jobs] == [None, None]
    return recalled


def best(client, prompt=ASKED):
    return client.recall(prompt, record=False).hits[0]


def teach_the_second(client, *follow_ups):
    """The reply draws on the line that ranks second, which is returned."""
    tell(client, *KEYS)
    is_ingrid_first = "Ingrid" in best(client).text
    talk(client, ASKED, "Behind the boiler." if is_ingrid_first else "Ingrid has it, at number nine.", *follow_ups)
    return "boiler" if is_ingrid_first else "Ingrid"


def week_of(client):
    weeks = client.stats().weeks
    return {name: sum(getattr(week, name) for week in weeks) for name in ("given", "used", "corrected", "missed")}


def test_what_a_reply_drew_on_comes_first_next_time_and_says_why(service, client, space):
    used = teach_the_second(client)

    assert used in best(client).text
    assert used in best(client, "wheres the spare key again").text
    assert "learned" in best(client).signals
    assert "learned" not in str(client.recall("Who services the boiler?", record=False))
    assert (week_of(client), client.audit().broken) == ({"given": 1, "used": 1, "corrected": 0, "missed": 0}, [])
    assert "█" * 20 in service.cli("stats", "--space", space).stdout


def test_what_served_a_prompt_is_not_overtaken_by_what_served_its_neighbour(client):
    used = teach_the_second(client)
    for _ in range(3):
        reply = "Ingrid has it, at number nine." if used == "boiler" else "Behind the boiler."
        talk(client, "Where is the spare key kept overnight?", reply)

    assert used in best(client).text


def test_what_served_a_prompt_does_not_answer_one_that_differs_in_the_word_that_counts(client):
    tell(client, "The second kiln firing cracked two bowls.", "The fourth kiln firing gave a copper glaze.")
    for _ in range(2):
        talk(client, "How did the fourth kiln firing at the studio go?", "It gave a copper glaze.")

    hits = client.recall("How did the second kiln firing at the studio go?", record=False).hits
    assert ("cracked" in hits[0].text, [hit.text for hit in hits if "learned" in hit.signals]) == (True, [])
    assert "learned" in best(client, "remind me, how did the fourth kiln firing at the studio go").signals


def test_what_served_a_prompt_about_one_person_does_not_answer_it_about_another(client):
    tell(client, "Nothing beats a slow tango, my favourite dance.", speaker="Ines")
    tell(client, "For a dance I would always pick the polka.", speaker="Karl")
    for _ in range(2):
        talk(client, "What is the favourite style of dance of Ines?", "A slow tango.")

    assert "polka" in best(client, "What is the favourite style of dance of Karl?").text


def test_what_answered_a_question_about_of_late_holds_until_there_is_news(client):
    tell(client, ("2026-01-05", "I finished reading Middlemarch."), ("2026-01-06", "I started reading Beloved."))
    talk(client, asked := "What have I been reading recently?", "Middlemarch.")
    assert "learned" in best(client, asked).signals

    tell(client, "I am reading Persuasion.")
    assert "learned" not in str(client.recall(asked, record=False))


def test_a_date_in_the_reply_is_credited_to_the_fact_that_was_given_with_it(client):
    tell(client, ("2026-03-09", "I moved to Porto."), ("2026-03-09", "The move to the new flat wore us all out."))
    talk(client, asked := "When did I move to Porto?", "On 9 March.")

    hits = client.recall(asked, record=False).hits
    assert [hit.text for hit in hits if "learned" in hit.signals] == ["User lives in Porto"]


def test_a_correction_takes_the_use_back(client):
    used = teach_the_second(client, "No, that's wrong.")

    assert used not in best(client).text
    assert week_of(client)["corrected"] == 1


def test_having_to_say_it_again_is_a_miss_and_it_is_not_missed_twice(client):
    tell(client, "The studio shuts at four on Fridays.", "Bought plums at the market.")
    prompt = "book me a glazing slot"

    missed = talk(client, prompt, "Booked for six.", "i told you, the studio shuts at four on fridays")

    assert ("studio" in missed.context, week_of(client)["missed"]) == (False, 1)
    assert "shuts at four" in client.recall(prompt, record=False).context


def test_what_is_never_used_leaves_the_block_unless_it_is_a_rule_or_about_health(client):
    tell(client, "My favourite dinner is mushroom risotto.", "I am allergic to peanuts.")
    tell(client, "Never suggest a dinner that takes over an hour.")
    prompt = "Suggest a dinner for me, maybe my favourite"

    first, *_ = (talk(client, prompt, "Try shakshuka.") for _ in range(4))
    last = client.recall(prompt, record=False)

    assert [word in first.context for word in ("risotto", "peanuts", "an hour")] == [True, True, True]
    assert [word in last.context for word in ("risotto", "peanuts", "an hour")] == [False, True, True]
    assert "never_used" in last.left_out.values()
    assert "risotto" in client.recall("What is my favourite dinner?").context


def test_a_stray_use_wears_off_and_earlier_questions_do_not_bury_the_answer(client):
    used = teach_the_second(client)
    for asked in (ASKED, ASKED, "Who has the spare key now?", "wheres the spare key kept"):
        talk(client, asked, "I would have to check.")

    recalled = client.recall(ASKED, record=False)

    assert (used in recalled.hits[0].text, "?" in recalled.hits[0].text) == (False, False)
    assert [word in recalled.context for word in ("boiler", "Ingrid")] == [True, True]


def test_use_moves_rank_and_never_truth(client, cypher):
    tell(client, ("2026-01-01", "I live in Lisbon."))
    for _ in range(3):
        talk(client, "Where do I live?", "You live in Lisbon.")
    assert cypher("MATCH (f:Fact {space: $space}) RETURN f.witnesses AS n", space=client.space) == [{"n": 1}]

    tell(client, "I moved to Porto.")

    assert "Porto" in best(client, "Where do I live?").text


def test_an_update_stays_above_what_was_used_and_the_agents_echo_of_that_gets_no_line(client):
    asked = "What is the response time of the dashboard API?"
    tell(client, ("2026-01-01", "The dashboard API response time is 800ms under load."))
    talk(client, asked, "The response time of the dashboard API is 800ms under load.")
    assert [word in client.recall(asked, record=False).context for word in ("800", "assistant", "?")] == [1, 0, 0]

    tell(client, ("2026-02-01", "After the caching work the dashboard API response time is now down to 250ms."))

    recalled = client.recall(asked, record=False)
    assert ("250ms" in recalled.hits[0].text, "assistant" in recalled.context) == (True, False)


def test_what_was_told_since_and_matches_better_is_not_buried_by_an_earlier_use(simulate):
    world = simulate()
    world.add(apart(KEYS[0]))
    world.recall(ASKED, session="chat")
    turns = [{"text": ASKED}, {"text": "Behind the boiler.", "role": "assistant"}]
    world.add([turn | {"session": "chat"} for turn in turns])
    world.reflect("learn")
    assert "learned" in world.recall(ASKED, record=False).hits[0].signals
    world.wait(days=3)

    world.add(apart("Spare key: under the pot"))

    assert "pot" in world.recall(ASKED, record=False).hits[0].text


def test_a_clause_that_opens_like_a_question_can_be_drawn_on(client):
    client.remember("which is why the glaze needs cobalt carbonate")
    talk(client, "What does the glaze need?", "Cobalt carbonate.")

    assert week_of(client)["used"] == 1


def test_the_profile_puts_first_what_replies_draw_on(client):
    tell(client, ("2026-01-01", "I like gooseberries."), ("2026-02-01", "I like jazz."))
    before = client.profile().context

    talk(client, "Any idea for a dessert?", "A fool, since you like gooseberries.")
    after = client.profile().context

    assert [each.index("gooseberries") < each.index("jazz") for each in (before, after)] == [False, True]


def test_what_was_learned_survives_an_archive_and_goes_with_either_end(client, space, cypher, tmp_path):
    used = teach_the_second(client)
    client.export(archive := tmp_path / "all.whyso")
    client.restore(archive, replace=True)
    served = "MATCH (:Need {space: $space})-[edge:SERVED_BY]->() WHERE edge.weight > 0 RETURN count(*) AS n"
    assert (used in best(client).text, cypher(served, space=space)) == (True, [{"n": 1}])

    talk(client, ASKED, "Let me think.")
    erased = best(client).id
    client.erase(containing=used, confirm=True)
    assert erased not in str(cypher("MATCH (n:Recall {space: $space}) RETURN properties(n)", space=space))
    assert cypher(served, space=space) == [{"n": 0}]

    talk(client, "Has Quillon got the spare key?", "Not that I know of.")
    client.erase(containing="Quillon", confirm=True)
    assert "uillon" not in str(cypher("MATCH (n {space: $space}) RETURN properties(n)", space=space))


def test_a_secret_or_a_private_word_in_a_prompt_is_not_recorded(service, client, space, cypher):
    tell(client, *KEYS)

    client.recall("spare key? <private>Zanzibar</private> my password is Tr0ub4dor-77x", session="s")
    call = {"space": space, "session": "s", "name": "whyso_recall", "arguments": {"query": "Zanzibar key"}}
    assert service.http().post("/v1/tools/call", json=call).is_success
    client.stats()

    recorded = str(cypher("MATCH (n:Recall {space: $space}) RETURN properties(n)", space=space)).lower()
    assert [word in recorded for word in ("spare", "zanzibar", "tr0ub4dor")] == [True, False, False]
    assert not files_holding("Zanzibar", service.home.path)


def do(client, prompt, steps=RELEASE, *follow_ups, ended_well=True):
    return talk(client, prompt, "Done.", *follow_ups, metadata={"steps": steps, "ended_well": ended_well})


def test_a_task_done_twice_is_a_procedure_and_failures_take_its_trust(service, client, space, tmp_path):
    do(client, "Cut a release of the app", ["read_file: CHANGELOG.md", *RELEASE])
    do(client, "Resize the holiday photos", ["terminal: mogrify -resize 50% *.jpg"])
    assert client.procedures().procedures == []
    do(client, "can u cut a new release of the app", [step.replace("1.4", "1.5") for step in RELEASE])

    [procedure] = client.procedures().procedures
    assert procedure.text.splitlines()[2:] == ["2. terminal: git tag v1.5", f"3. {RELEASE[2]}"]
    assert (len(procedure.conversations), client.audit().broken) == (2, [])
    assert "./publish --channel stable" in client.recall("time to cut a release").context
    assert "./publish" not in "".join(client.recall(other).context for other in ("Cut the grass", "Resize my photos"))
    assert "It worked 2 of 2 times" in service.cli("procedures", "--space", space).stdout
    client.export_skill(procedure.id, tmp_path)
    assert not list(tmp_path.iterdir())
    client.export_skill(procedure.id, tmp_path, confirm=True)
    assert "./publish" in next(tmp_path.glob("*/SKILL.md")).read_text()

    do(client, "Cut a release of the app", RELEASE, "that didnt work")
    for _ in range(2):
        do(client, "Cut a release of the app", RELEASE[:2], ended_well=False)
    assert [(each.successes, each.failures) for each in client.procedures().procedures] == [(2, 3)]
    assert "./publish" not in client.recall("time to cut a release").context
    with pytest.raises(InvalidInputError):
        client.export_skill(procedure.id, tmp_path / "again", confirm=True)


@pytest.mark.parametrize("removal", ["forget", "erase", "forget a ground", "erase a ground"])
def test_a_procedure_that_was_removed_stays_away(client, removal):
    for _ in range(2):
        do(client, "Cut a release of the app")
    [procedure] = client.procedures().procedures

    if removal == "forget":
        client.forget(procedure.id)
    elif removal == "erase":
        client.erase([procedure.id], confirm=True)
    elif removal == "forget a ground":
        client.forget(next(each.id for each in client.memories() if each.role == "user"))
    else:
        client.erase(session=procedure.conversations[0], confirm=True)
    talk(client, "Thanks for all that", "You are welcome.")

    assert (client.procedures().procedures, "publish" in client.recall("Cut a release").context) == ([], False)


def test_what_only_one_run_did_is_no_part_of_a_procedure(client):
    do(client, "Push my branch", ["Bash: make check", "Bash: git push origin main"], "No, that's all, thanks!")
    do(client, "Push my branch over theirs", ["Bash: make check", "Bash: git push --force origin main"])

    assert client.procedures().procedures[0].text.splitlines()[1:] == ["1. Bash: make check", "2. Bash: git push …"]


def test_the_ledger_keeps_only_recent_recalls(simulate):
    world = simulate()
    world.add([{"text": text} for text in KEYS])
    for days in (400, 1):
        world.recall(ASKED, session=f"before {days} days")
        world.wait(days)

    world.reflect("learn", "prune")

    assert world.cypher("MATCH (n:Recall) RETURN n.session AS session") == [{"session": "before 1 days"}]
