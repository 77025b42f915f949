"""What time does, on an injected clock: decay, invalidation, revival, exploration and archiving."""

import pytest
from support.graph import apart, edges, plant, weights

from bench.year import live
from whyso.beliefs.receipts import changes_in, tell_changes
from whyso.model.decisions import ForgetRequest
from whyso.model.facts import FactsRequest, RememberRequest

KILN, ASKED = "The kiln thermocouple gave odd readings again", "What about the kiln thermocouple?"
PLUMS, BUNS, EELS = "Bought plums at the market", "Baked cardamom buns", "Watched a documentary on eels"


def use(world, days, query="Explain photosynthesis"):
    for _ in range(days):
        world.wait(days=1)
        world.recall(query)
    world.parts.ledger.flush()


def test_a_short_year(simulate):
    world = simulate(edge_half_life_days=9, edge_idle_days=6)
    away = range(9, 15)

    year = live(world, [], days=26, away=away)

    assert max(day.heaviest for day in year.days) < 1
    assert world.cypher("MATCH ()-[e:RELATED]->() WHERE e.weight > e.birth_weight RETURN count(e) AS n")[0]["n"] > 0
    assert year.days[-1].invalidated > 0
    assert year.days[away.start - 1] == year.days[away.stop - 1]
    assert max(day.most_per_memory for day in year.days) <= 32


def test_an_idle_edge_fades_and_is_invalidated_but_an_absence_forgets_nothing(simulate):
    world = simulate(edge_invalidations=1)
    world.add(apart(KILN, PLUMS, BUNS, EELS))
    plant(world.cypher, "default", KILN, {PLUMS: 0.8, BUNS: 0.29, EELS: 0.28})
    world.add([{"text": "Order a spare", "metadata": {"reply_to": world.recall(EELS, record=False).hits[0].id}}])
    world.cypher("MATCH ({text: 'Order a spare'})-[edge:RELATED {tier: 'temporal'}]-() DELETE edge")

    def plums():
        return next(item.via.weight for item in world.recall(ASKED, record=False).related if item.text == PLUMS)

    def states():
        return {key[1:]: edge["state"] for key, edge in edges(world.cypher, "default").items()}

    world.wait(days=400)
    assert (plums(), world.reflect()["invalidate"].outcome) == (0.8, "nothing_to_do")
    use(world, days=90)
    assert plums() == 0.4
    assert world.reflect("invalidate")["invalidate"].outcome == "guarded"  # no edge at all was being shown

    world.recall(ASKED)
    assert world.reflect()["invalidate"].counts == {"invalidated": 1}
    assert world.reflect()["invalidate"].outcome == "guarded"
    assert weights(world.cypher, "default")[PLUMS] == pytest.approx(0.4 + 0.12 * 0.6)
    use(world, days=1)
    world.reflect()
    assert states() == {
        (PLUMS, "model"): "active",
        (BUNS, "model"): "invalidated",
        (EELS, "model"): "invalidated",
        (EELS, "explicit_reference"): "active",
    }

    both = [hit.id for text in (KILN, BUNS) for hit in world.recall(text, record=False, limit=1).hits]
    world.add([{"text": "They turned out to be connected", "metadata": {"references": both}}])
    assert (states()[BUNS, "model"], states()[EELS, "model"]) == ("active", "invalidated")


@pytest.mark.parametrize("exploration_slots", [1, 0])
def test_exploration_lets_a_young_edge_win_a_weighted_slot(simulate, exploration_slots):
    world = simulate(related_slots=1, related_exploration_slots=exploration_slots)
    young = "The pottery furnace overheats"
    world.add(apart(KILN, PLUMS, BUNS, young))
    plant(world.cypher, "default", KILN, {PLUMS: 0.95, BUNS: 0.5, young: 0.31})
    winners = []
    for _ in range(24):
        related = world.recall(ASKED).related
        assert world.recall(ASKED, record=False).related == related
        winners.append(related[0].text)
        world.reflect("reinforce")
        world.wait(days=1)

    assert (winners[0], winners[-1]) == (PLUMS, young if exploration_slots else PLUMS)


def test_what_has_decayed_is_archived_and_a_direct_question_brings_it_back(simulate):
    world = simulate(archive_half_life_days=3, archive_minor_half_life_days=1, noticer=False)
    world.add([*apart(KILN, PLUMS, "Mara lives in Porto"), {"text": EELS, "role": "assistant"}])
    world.remember("I am allergic to penicillin")
    plant(world.cypher, "default", KILN, {PLUMS: 0.9})

    def archived():
        world.reflect("archive")
        return {row["text"] for row in world.cypher("MATCH (n:Memory|Fact {status: 'archived'}) RETURN n.text AS text")}

    use(world, days=4)
    assert archived() == {EELS}
    before = world.clock()
    use(world, days=6)
    assert archived() == {EELS, KILN, PLUMS, "Mara lives in Porto"}

    listed = [fact.text for fact in world.engine.facts(FactsRequest()).facts]
    assert listed == ["I am allergic to penicillin"]
    assert len(world.engine.facts(FactsRequest(known_at=before)).facts) == 2
    recalled = world.recall(ASKED)
    assert (KILN in recalled.context, recalled.related) == (True, [])
    assert "Porto" in world.recall("Where does Mara live?").context
    assert archived() == {EELS, PLUMS}


def test_what_users_say_of_themselves_and_what_bears_on_health_never_fades(simulate):
    world = simulate(archive_half_life_days=1, archive_minor_half_life_days=1)
    world.add(apart("I am allergic to peanuts.", "im vegetarian btw", "Leo cant have sesame", "I live in Porto", PLUMS))
    for text in ("The user takes warfarin", "User takes Eliquis daily", "The user has coeliac disease", EELS):
        world.engine.as_an_agent().remember(RememberRequest(text=text))
    use(world, days=5)

    world.reflect("archive")

    rows = world.cypher("MATCH (n:Memory|Fact {status: 'archived'}) RETURN n.text AS text")
    assert {row["text"] for row in rows} == {PLUMS, EELS}
    assert world.reflect("archive")["archive"].outcome == "nothing_to_do"


def test_the_digest_tells_of_a_change_once(simulate):
    world = simulate()
    [memory] = world.add(apart(PLUMS))
    world.engine.as_an_agent().forget(ForgetRequest(id=memory))
    world.wait(days=40)
    assert [len(tell_changes(world.parts.graph, "default")) for _ in range(2)] == [1, 1]
    world.wait(days=1)
    assert tell_changes(world.parts.graph, "default") == []
    assert [change.text for change in changes_in(world.parts.graph, "default")] == [PLUMS]


def test_an_archived_answer_still_follows_its_question(simulate):
    world = simulate(archive_half_life_days=1, archive_minor_half_life_days=1)
    world.add(
        [{"text": "Which vet should Rex see?"}, {"text": "The clinic on Rua Nova was lovely.", "role": "assistant"}]
    )
    use(world, days=4)
    assert world.reflect("archive")["archive"].counts == {"archived": 2}
    assert "Rua Nova" in world.recall("which vet for Rex").context


def test_the_ledger_and_idle_receipts_are_pruned(simulate):
    world = simulate()
    world.add(apart(KILN, PLUMS))
    plant(world.cypher, "default", KILN, {PLUMS: 0.5})
    world.recall(ASKED)
    assert world.reflect()["prune"].outcome == "nothing_to_do"
    world.wait(days=92)

    assert world.reflect()["prune"].counts == {"entries": 1, "days": 1}

    rows = world.cypher("MATCH (r:Receipt {by: 'reflection:reinforce'}) RETURN r.reason AS reason ORDER BY r.at")
    assert [row["reason"] for row in rows] == ["done", "nothing_to_do"]
    assert len(world.cypher("MATCH (r:Receipt {by: 'reflection:archive'}) RETURN r")) == 1
