from support.service import eventually, tell

from whyso.model.reflection import JOB_NAMES

GRAPH = """MATCH (n) WHERE n.space = 'default' AND NOT (n:Shadow OR n:Space OR n:Receipt AND n.about = [])
RETURN properties(n) AS node, COUNT { (n)--() } AS edges ORDER BY elementId(n)"""


def shadowed(client, name):
    return next(each for each in client.modes().modes if each.name == name)


def configure(service, **modes):
    service.configure()
    with service.home.settings_file.open("a") as file:
        file.write("[modes]\n" + "".join(f'{name} = "{mode}"\n' for name, mode in modes.items()))


def test_in_shadow_every_job_changes_nothing_and_later_does_what_it_said(own_service, cypher):
    configure(own_service, **dict.fromkeys(JOB_NAMES, "shadow"))
    client = own_service.client()
    tell(client, ("2026-01-01", "The budget for the shed is 400 pounds"), "remind me to renew the passport")
    tell(client, ("2026-02-01", "Update: the budget for the shed is 650 pounds"))
    own_service.cli("stats")  # which flushes the ledger
    before = cypher(GRAPH)

    would = {run.name: run.counts for run in client.reflect().jobs if run.outcome == "would_change"}
    assert would["loops"] == {"loops_opened": 1}
    assert cypher(GRAPH) == before
    assert shadowed(client, "loops").counts == would["loops"]
    assert 'It would change "remind me to renew the passport"' in own_service.cli("modes").stdout

    configure(own_service, archive="off")
    done = {run.name: run for run in client.reflect().jobs}
    assert {name: done[name].counts for name in would} == would
    assert done["archive"].outcome == "disabled"


def test_a_lane_in_shadow_gives_nothing_and_is_compared_with_what_the_user_had_to_say_again(own_service):
    configure(own_service, situations="shadow")
    client = own_service.client()
    tell(client, allergy := "my son cant have sesame, he is allergic", "I went to a restaurant on Friday")

    assert "sesame" not in client.recall("book a restaurant for Friday", session="s").context
    eventually(lambda: shadowed(client, "situations").runs)
    tell(client, "I have booked the falafel place.", role="assistant", session="s")
    tell(client, f"I told you before, {allergy}", session="s")
    client.reflect("learn")

    lane = shadowed(client, "situations")
    assert (lane.counts["blocks_changed"], lane.counts["added_and_missed"]) == (1, 1)
    assert "sesame" in lane.differences[0].item.text
    assert lane.differences[0].since == "the user then had to say it again"


def test_a_wrong_mode_is_named(own_service):
    assert "modes.hop" in own_service.cli("modes", fails=True, WHYSO_MODES="hop=shady").stderr
