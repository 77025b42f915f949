"""up, down, status and reindex."""

from datetime import datetime
from time import monotonic, sleep

from pydantic import BaseModel

from whyso.cli.options import JsonOption, SpaceOption, UnusedSpaceOption, owner_client, remote_url
from whyso.cli.reflection import print_jobs
from whyso.cli.terminal import count, note, print_json, print_table, say, warn
from whyso.client import Client
from whyso.hosts.off_the_record import OffTheRecord
from whyso.integrations.agents import AgentStatus, agents_of
from whyso.model.backups import Backup, backups_in, latest_of
from whyso.model.errors import SetupError, UnavailableError
from whyso.model.home import Home
from whyso.model.operations import ServiceStatus
from whyso.model.settings import load_settings
from whyso.model.text import DEFAULT_SPACE
from whyso.runtime.launcher import stop_service
from whyso.runtime.service_record import ready_service, service_pid_file

_RESTART_SECONDS = 150


class _Agents(BaseModel):
    agents: list[AgentStatus]
    paused: bool
    projects_left_out: list[str]


def up(space: UnusedSpaceOption = DEFAULT_SPACE, as_json: JsonOption = False) -> None:
    """Start the service and its Neo4j, and return once a write would succeed. Other commands start it too.

    \b
    Examples:
      whyso up
      WHYSO_HOME=~/work-memory whyso up
    """
    with owner_client(space) as client:
        _await_the_stores(client)
    _report(space, as_json, with_jobs=False)


def down(space: UnusedSpaceOption = DEFAULT_SPACE, as_json: JsonOption = False) -> None:
    """Stop the service and its Neo4j. Everything stored is kept.

    \b
    Example:
      whyso down
    """
    stopped = stop_service(Home.locate())
    if as_json:
        print_json({"stopped": stopped})
    elif not stopped and (url := _url_if_readable()):
        say(f"Nothing was running here. The service at {url} is left as it is: stop it where it runs.")
    else:
        say("whyso has stopped." if stopped else "whyso was not running.")


def status(space: SpaceOption = DEFAULT_SPACE, as_json: JsonOption = False) -> None:
    """Show what is running and how much it holds. Starts nothing.

    \b
    Examples:
      whyso status
      whyso status --space work --json
    """
    home = Home.locate()
    if remote_url() or ready_service(home):
        _report(space, as_json, with_jobs=True)
        return
    backup, agents = latest_of(backups_in(home)), _agents(home)
    if as_json:
        neo4j = dict.fromkeys(("version", "bolt_url", "browser_url", "pid"))
        unknown = dict.fromkeys(("url", "pid", "pending", "erased_bytes_remain"))
        unknown["backup"] = backup and backup.model_dump(mode="json")
        print_json(
            {"running": False, "home": str(home.path), **unknown, "neo4j": neo4j} | agents.model_dump(mode="json")
        )
    else:
        if service_pid_file(home).process():
            say(f"whyso is starting, compacting or stopping for {home.path}. `whyso up` waits until it is ready.")
        else:
            say(f"whyso is not running for {home.path}. `whyso up` starts it.")
        if backup:
            say(f"Newest backup: {_described(backup)}")
        _print_agents(agents)


def reindex(space: UnusedSpaceOption = DEFAULT_SPACE, as_json: JsonOption = False) -> None:
    """Rebuild the vectors of every space from the graph, as after a change of embedder.

    \b
    Example:
      whyso reindex
    """
    warn(stale_settings(Home.locate()))
    with owner_client(space) as client:
        result = client.reindex()
    if as_json:
        print_json(result)
    else:
        say(f"Embedded {count(result.reindexed, 'item', 'items')} with {result.embedder}.")


def stale_settings(home: Home) -> list[str]:
    record = ready_service(home)
    if record and record.settings_digest != load_settings(home).digest():
        return ["The service started with other settings than these. `whyso down`, then `whyso up`, applies them."]
    return []


def _await_the_stores(client: Client) -> None:
    """Our own Neo4j is started again if it dies or hangs. For the user's own, or the disk, waiting is no use."""
    status, deadline, is_told = client.status(), monotonic() + _RESTART_SECONDS, False
    while problem := next((each for each in status.problems[::-1] if each.part in ("neo4j", "disk")), None):
        if problem.part == "disk" or not status.neo4j.managed or monotonic() > deadline:
            raise UnavailableError(f"The service is running, but cannot store anything. {problem.message}")
        if not is_told:
            note("Waiting for Neo4j...")
        sleep(0.25)
        status, is_told = client.status(), True


def _url_if_readable() -> str | None:
    try:
        return remote_url()
    except SetupError as error:  # `down` must work with broken settings
        warn([str(error)])
        return None


def _report(space: str, as_json: bool, with_jobs: bool) -> None:
    with owner_client(space) as client:
        state = client.status()
    if as_json:
        print_json(state.model_dump(mode="json") | _agents(Home.locate()).model_dump(mode="json"))
    else:
        print_table(_rows(state), "", "")
        if with_jobs:
            _print_agents(_agents(Home.locate()))
        if with_jobs and state.jobs:
            say()
            print_jobs(state.jobs)
    warn([problem.message for problem in state.problems] + stale_settings(Home.locate()))


def _agents(home: Home) -> _Agents:
    pauses, agents = OffTheRecord(home.path), [each.status() for each in agents_of(home)]
    return _Agents(agents=agents, paused=pauses.covers(), projects_left_out=pauses.projects)


def _print_agents(state: _Agents) -> None:
    def when(moment: datetime | None) -> str:
        return f"{moment.astimezone():%F %R}" if moment else "never"

    rows = [
        (each.name, "yes" if each.connected else "no", when(each.last_stored), when(each.last_recalled))
        for each in state.agents
        if each.found or each.connected
    ]
    say()
    if rows:
        print_table(rows, "Agent", "Connected", "Last stored", "Last recalled")
    if not any(each.connected for each in state.agents):
        say("No agent is connected. `whyso connect` finds yours.")
    if state.paused:
        say("Paused: no agent's turn is stored until `whyso resume`.", style="bold")
    if state.projects_left_out:
        say(f"Left out: {', '.join(state.projects_left_out)}")
    warn(each.problem for each in state.agents if each.problem)


def _rows(state: ServiceStatus) -> list[tuple[str, str]]:
    neo4j = state.neo4j
    address = f" at {neo4j.bolt_url}" if neo4j.bolt_url else ""  # a limited token is shown no address and no folder
    rows = [
        ("Service", f"whyso {state.version} at {remote_url() or state.url} (pid {state.pid})"),
        *([("Data", state.home)] if state.home else []),
        ("Neo4j", f"{neo4j.version}{address} ({f'pid {neo4j.pid}' if neo4j.managed else 'external'})"),
        *([("Browser", neo4j.browser_url)] if neo4j.browser_url else []),
        ("Vectors", f"Qdrant ({state.vectors.store}), {state.vectors.embedder}"),
    ]
    if model := state.model:
        today = f"{count(model.calls, 'call', 'calls')}, {model.tokens:,} tokens, "
        today += f"{count(model.accepted, 'proposal', 'proposals')} accepted, {model.rejected:,} rejected"
        rows.append(("Model", f"{model.name}: {model.waiting:,} to read, {model.parked:,} parked; today {today}"))
    if state.memories is not None and state.facts is not None:
        held = f"{count(state.memories, 'memory', 'memories')}, {count(state.facts, 'fact', 'facts')}"
        rows += [("Space", f"{state.space}: {held}"), ("Pending", f"{state.pending:,}")]
        rows += [("Noticer", f"{state.rereading:,} earlier messages are still to be read again")] * bool(
            state.rereading
        )
    if state.home:
        rows.append(("Backup", _described(state.backup)))
    if state.erased_bytes_remain:
        remedy = "`whyso compact` removes them" if neo4j.managed else "whyso cannot compact your own server"
        rows.append(("Erased", f"bytes may remain in Neo4j's files; {remedy}"))
    elif state.erased_bytes_remain is False:
        rows.append(("Erased", "no bytes remain"))
    return rows


def _described(backup: Backup | None) -> str:
    return f"{backup.at.astimezone():%F %R}, {backup.path}" if backup else "none yet"
