"""The service with a Neo4j of its own: starting, racing, being frozen or killed, compacting, restoring, stopping."""

import json
import os
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx
import neo4j as driver
import psutil
import pytest
from playwright.sync_api import expect
from support.browser import CHROMIUM, logged_in
from support.service import WHYSO, Service, believed, eventually, files_holding, said, tell

from whyso import UnavailableError
from whyso.integrations.service_link import ServiceLink, WhysoDownError, messages_of
from whyso.runtime.neo4j_server import neo4j_pid_file
from whyso.runtime.service_record import service_pid_file
from whyso.runtime.staging import staging_home


def processes_of(folder):
    """The pids of services, and of Neo4j servers, whose data is under this folder."""
    found = {"whyso.service": [], "org.neo4j.server.CommunityEntryPoint": []}
    for process in psutil.process_iter(["cmdline"]):
        words = process.info["cmdline"] or []
        for program in found.keys() & set(words):
            if any(str(folder) in word for word in words):
                found[program].append(process.pid)
    return tuple(found.values())


@pytest.fixture(scope="module")
def managed(tmp_path_factory):
    """Its tests share it, in their order, since each start of Neo4j costs them half a minute."""
    unasked = {"backups_kept": 7, "compact_idle_seconds": 3, "reflection_poll_seconds": 1}
    service = Service(tmp_path_factory.mktemp("a hôme"), **unasked)
    (service.home.run / "compaction-tried").touch()  # so that it compacts only when a test lets it
    yield service
    service.stop()


def test_clients_that_race_get_one_service(managed):
    command = [WHYSO, "up", "--json"]
    racers = [subprocess.Popen(command, env=managed.environment, stdout=subprocess.PIPE) for _ in range(4)]
    states = [json.loads(racer.communicate(timeout=600)[0]) for racer in racers]

    assert len({(state["url"], state["pid"]) for state in states}) == 1
    assert processes_of(managed.home.path) == ([states[0]["pid"]], [states[0]["neo4j"]["pid"]])
    assert states[0]["neo4j"]["version"].startswith("5.26.")


def test_the_managed_neo4j_is_private_and_serves_browser(managed):
    state = managed.client().status()

    listeners = [
        c for pid in (state.pid, state.neo4j.pid) for c in psutil.Process(pid).net_connections() if not c.raddr
    ]
    assert [listener.laddr.ip.removeprefix("::ffff:") for listener in listeners] == ["127.0.0.1"] * 3
    assert "Neo4j Browser" in httpx.get(state.neo4j.browser_url, trust_env=False).text
    with (
        driver.GraphDatabase.driver(state.neo4j.bolt_url, auth=("neo4j", "neo4j")) as default_login,
        pytest.raises(driver.exceptions.AuthError),
    ):
        default_login.verify_connectivity()
    password = (managed.home.neo4j / "password").read_text()
    with driver.GraphDatabase.driver(state.neo4j.bolt_url, auth=("neo4j", password)) as login:
        names = ["dbms.usage_report.enabled", "client.allow_telemetry"]
        rows = login.execute_query("SHOW SETTINGS $names YIELD value", names=names).records
        assert [row["value"] for row in rows] == ["false", "false"]


@pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="needs Chromium on PATH")
def test_browser_draws_a_contest_with_its_evidence_and_reaches_no_other_site(managed):
    tell(managed.client("browser"), "My birthday is 5 April", "My birthday is 4 May")
    printed = managed.cli("browser", "--no-open").stdout
    login = managed.json("browser", "contests", "--show-password")
    assert "can write" in printed
    assert login["password"] not in printed

    with logged_in(login["url"], login["password"]) as (page, requests_elsewhere):
        page.get_by_test_id("editor-Run").click()
        expect(page.locator("g.node", has_text="birthday")).to_have_count(4, timeout=120_000)
        assert page.locator('g.node circle[fill="#2F6DB5"]').count() == 2
    assert requests_elsewhere == []


def test_a_frozen_neo4j_is_reported_and_loses_nothing(managed):
    client, stranger = managed.client("frozen"), managed.http(caller=None)
    link = ServiceLink("hermes", {"home": str(managed.home.path)})
    server = psutil.Process(client.status().neo4j.pid)

    server.suspend()
    try:
        link.spool("frozen", "add", messages=messages_of("1", "The tongs hang by the door"))
        assert [each.part for each in client.status().problems if "has not answered" in each.message] == ["neo4j"]
        assert (health := stranger.get("/health")).status_code == 503 and health.json() == {"ok": False}
        with pytest.raises(UnavailableError, match="has not answered"):
            client.remember("This is refused at once")
        with pytest.raises(WhysoDownError):
            link.recall("Where are the tongs?", 1, space="frozen")
    finally:
        server.resume()

    eventually(lambda: stranger.get("/health").is_success and list(client.memories("tongs")))
    assert len(list(client.memories())) == 1


def kill_the_service_during(command, managed, has_begun):
    running = subprocess.Popen([WHYSO, command], env=managed.environment, stderr=subprocess.DEVNULL)
    eventually(has_begun)
    service_pid_file(managed.home).process().kill()
    assert running.wait(timeout=60) == 1


def test_c11_and_b13_kills_at_work_starting_and_compacting_lose_no_write_and_compact_leaves_no_erased_byte(managed):
    client, killed, home = managed.client("shed"), managed.client("kills"), managed.home
    service = service_pid_file(home).process
    tell(
        client,
        "The shed word is marzipan",
        "My boat is called Marzipan.",
        ("2026-01-01", "I live in Lisbon."),
        "I moved to Porto.",
    )
    client.remember("The shed word is marzipan")
    # Neo4j packs short strings into bits that a search of its files cannot see, so these two are long.
    tell(client, *(f"{word} is the word{', and it really is' * 10}" for word in ("Marzipan", "Nougat")))
    client.recall("marzipan")
    client.reflect()
    managed.cli("erase", "--containing", "marzipan", "--yes", "--space", "shed")
    managed.cli("reindex")
    before = list(client.facts(status="all")), list(client.memories()), client.recall("Where do I live?").context
    password = (home.neo4j / "password").read_text()
    assert files_holding("arzipan", home.path), "erasing alone leaves bytes, which is why there is compact"

    written = killed.add([{"text": "written before a kill"}]).ids
    service().kill()
    eventually(lambda: not service())
    kill_the_service_during("up", managed, lambda: (starting := service()) and starting.children())
    kill_the_service_during("compact", managed, neo4j_pid_file(staging_home(home)).process)
    managed.cli("compact")
    eventually(lambda: client.status().pending == 0)

    assert [memory.id for memory in killed.memories()] == written
    assert {hit.id for hit in killed.recall("written before a kill").hits if "dense" in hit.signals} == set(written)
    assert (
        list(client.facts(status="all")),
        list(client.memories()),
        client.recall("Where do I live?").context,
    ) == before
    assert files_holding("arzipan", home.path) == []
    assert files_holding("Nougat is the word", home.path)
    assert (home.neo4j / "password").read_text() == password
    state = client.status()
    assert processes_of(home.path) == ([state.pid], [state.neo4j.pid])


def test_a_dead_neo4j_is_reported_and_up_waits_until_it_is_started_again(managed):
    client = managed.client("revived")
    client.add(said("The kiln is gas fired"), wait=True)

    (dead := neo4j_pid_file(managed.home).process()).kill()
    with ThreadPoolExecutor(1) as watching:
        reported = watching.submit(eventually, lambda: "neo4j" in [each.part for each in client.status().problems])
        assert managed.json("up")["neo4j"]["pid"] not in (None, dead.pid)
        client.remember("The first write after it succeeds", wait=False)
        reported.result()

    eventually(lambda: not client.status().problems)
    assert "gas fired" in client.recall("kiln").context
    assert "Neo4j has stopped with code -9" in (managed.home.logs / "service.log").read_text()
    assert (managed.home.logs / "neo4j.log.1").stat().st_size, "what the dead one said is kept"


def test_an_idle_service_compacts_once_a_day_and_takes_in_what_was_spooled_meanwhile(managed):
    client = managed.client()
    tell(client, "My boat is called Zyxxaquill.", "The kiln is hot.")
    pid = client.status().pid
    assert "by itself" in client.erase(containing="Zyxxaquill", confirm=True).warnings[0]
    assert "bytes may remain" in managed.cli("status").stdout

    (managed.home.run / "compaction-tried").unlink()
    eventually((managed.home.path / "compacting").exists)
    assert "compacting" in managed.cli("status").stdout
    turn = {"format": 1, "space": "default", "action": "add", "messages": [{"text": "I keep bees."}]}
    (managed.home.spool / "1.json").write_text(json.dumps(turn))

    state = client.status()
    assert (state.problems, state.erased_bytes_remain, state.pid) == ([], False, pid)
    assert "bees" in client.recall("Do I keep bees?").context
    assert files_holding("Zyxxaquill", managed.home.path) == []
    assert (managed.home.run / "compaction-tried").exists()


def test_one_command_restores_the_daily_backup_after_the_store_is_destroyed(managed, tmp_path):
    client = managed.client("moves")
    tell(client, ("2026-01-01", "I live in Lisbon."), ("2026-03-01", "I moved to Porto."))
    (note := tmp_path / "note.txt").write_text("My locker code is heron.")
    client.import_path(note)
    assert eventually(lambda: client.status().backup).reason == "daily"
    client.back_up()
    client.export(export := tmp_path / "before.gz")
    client.erase(containing="heron", confirm=True)
    managed.stop()
    for path in (path for path in (managed.home.neo4j / "data").rglob("*") if path.is_file()):
        path.write_bytes(b"\xff" * min(path.stat().st_size, 100_000))
    shutil.rmtree(managed.home.vectors)
    assert "Newest backup" in managed.cli("status").stdout

    assert "no longer opened" in managed.cli("restore", "--latest").stderr

    assert believed(client) == {"User lives in Lisbon": "superseded", "User lives in Porto": "active"}
    assert "Porto" in client.recall("Where do I live?").context
    assert (client.import_path(note).imported, client.restore(export, replace=True).erased) == (0, 1)
    assert "damaged store" in managed.cli("status").stderr


def test_down_returns_when_both_are_gone(managed):
    state = managed.client().status()
    assert managed.json("down") == {"stopped": True}
    assert not psutil.pid_exists(state.pid)
    assert not psutil.pid_exists(state.neo4j.pid)
    assert managed.json("down") == {"stopped": False}


@pytest.mark.parametrize("setting", ["WHYSO_PORT", "WHYSO_NEO4J_BOLT_PORT"])
def test_a_port_in_use_is_named(tmp_path, setting):
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = str(holder.getsockname()[1])
        failed = Service(tmp_path).cli("up", fails=True, **{setting: port})
    assert f"Port {port} is in use" in failed.stderr
    assert setting in failed.stderr
    assert processes_of(tmp_path) == ([], [])


def test_the_demo_needs_no_java_touches_no_real_store_and_leaves_nothing(tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    mine = Service(tmp_path / "home")

    environment = mine.environment | {"TMPDIR": str(scratch), "PATH": os.devnull, "JAVA_HOME": ""}
    shown = subprocess.check_output([WHYSO, "demo"], env=environment, text=True)

    assert "My neighbour Odile" in shown.partition("cat when I travel")[2].partition("Related Memory")[2]
    assert "no emojis" in shown.partition("whats staged")[2].partition("$")[0]
    assert "shellfish" in shown.partition("book us")[2].partition("$")[0]
    assert all(part in shown for part in ("before that Lisbon", "CONTESTED", "It replaced"))
    assert processes_of(scratch) == ([], [])
    assert not list(scratch.glob("whyso*"))
    assert not list(mine.home.neo4j.iterdir())
