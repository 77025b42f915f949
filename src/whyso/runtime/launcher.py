"""Starting and stopping the one service of a data folder."""

import logging
import os
import shutil
import subprocess
import sys
import threading
from time import monotonic, sleep
from typing import NoReturn

from filelock import FileLock

from whyso.model.errors import SetupError, UnavailableError, WhysoError
from whyso.model.home import Home, open_log_anew, require_room
from whyso.model.operations import Progress
from whyso.model.settings import Settings, load_settings
from whyso.runtime.downloads import OnProgress, fetch_embedder, fetch_multilingual_base, fetch_neo4j
from whyso.runtime.neo4j_server import neo4j_pid_file
from whyso.runtime.service_record import ServiceRecord, ready_service, service_pid_file, take_failure, take_progress
from whyso.runtime.staging import staging_home

log = logging.getLogger(__name__)

_START_SECONDS = 600


def ensure_service(home: Home, on_progress: OnProgress | None = None) -> ServiceRecord:
    """The running service, started first if need be. Of clients that race, one starts it; the rest wait."""
    if record := ready_service(home):
        return record
    settings = load_settings(home)
    home.create()
    with FileLock(home.run / "start.lock"):
        if record := _await_earlier_service(home):
            return record
        _fetch_parts(settings, on_progress)
        if on_progress:
            on_progress(Progress(stage="Starting whyso", done=0, total=0))
        return _start(home)


def run_in_foreground(home: Home) -> NoReturn:
    """It takes over from a running service, since any client may start one before a supervisor does."""
    load_settings(home)
    home.create()
    with FileLock(home.run / "start.lock"):  # held until the exec, from when clients wait for this pid
        if service_pid_file(home).end_process():
            log.warning("Stopped the service that was running, to take its place.")
        service_pid_file(home).write(os.getpid())
        os.execv(sys.executable, _command(home, "--foreground"))


def stop_service(home: Home) -> bool:
    """Return once the service and its Neo4j are gone: true if either was running."""
    if not home.run.is_dir():
        return False
    with FileLock(home.run / "start.lock"):
        had_service = service_pid_file(home).end_process()
        neo4j_pid_file(staging_home(home)).end_process()
        return neo4j_pid_file(home).end_process() or had_service


def start_for_restore(home: Home, on_progress: OnProgress) -> bool:
    """Start the service, on a new store if the old one no longer opens. True if that one was set aside."""
    try:
        ensure_service(home, on_progress)
    except WhysoError:
        if load_settings(home).neo4j_uri or not home.neo4j.exists() or home.damaged_neo4j.exists():
            raise
    else:
        return False
    stop_service(home)
    home.neo4j.rename(home.damaged_neo4j)
    try:
        ensure_service(home, on_progress)
    except WhysoError:  # so the store was not the cause
        stop_service(home)
        shutil.rmtree(home.neo4j)
        home.damaged_neo4j.rename(home.neo4j)
        raise
    return True


def compact_stores(home: Home, on_progress: OnProgress) -> None:
    """Stop the service and compact its stores. Clients that want it meanwhile wait."""
    settings = load_settings(home)
    home.create()
    with FileLock(home.run / "start.lock"):
        _fetch_parts(settings, on_progress)
        on_progress(Progress(stage="Compacting", done=0, total=0))
        service_pid_file(home).end_process()
        process = _spawn(home, "--compact")
        try:
            while process.returncode is None:
                sleep(0.2)
                if progress := take_progress(home):
                    on_progress(progress)
        finally:
            service_pid_file(home).end_process()  # when interrupted
        if process.returncode:
            raise _failure(home, process)


def _await_earlier_service(home: Home) -> ServiceRecord | None:
    """One may be on its way up, if its client was interrupted, or on its way down."""
    deadline = monotonic() + _START_SECONDS
    while service_pid_file(home).process():
        if record := ready_service(home):
            return record
        _pause(home, deadline)
    return None


def _fetch_parts(settings: Settings, on_progress: OnProgress | None) -> None:
    # The service would fetch these itself, but only the client can show progress.
    if not settings.neo4j_uri:
        fetch_neo4j(settings, on_progress)
    if not settings.embedder_base_url:
        try:
            fetch_embedder(settings, on_progress)
        except SetupError as error:
            log.warning("Until the embedder is there, recall works by keyword only. %s", error)
    if settings.noticer and settings.noticer_languages:
        try:
            fetch_multilingual_base(settings, on_progress)
        except SetupError as error:
            log.warning("Until the multilingual noticer is there, messages wait to be noticed. %s", error)


def _start(home: Home) -> ServiceRecord:
    process = _spawn(home)
    deadline = monotonic() + _START_SECONDS
    while not (record := ready_service(home)):
        if process.returncode is not None:
            raise _failure(home, process)
        _pause(home, deadline)
    return record


def _spawn(home: Home, *arguments: str) -> subprocess.Popen[bytes]:
    require_room(home.path)
    take_failure(home)  # an earlier one's, which no one waited for
    with open_log_anew(home.console_log) as output:
        process = subprocess.Popen(
            _command(home, *arguments),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    service_pid_file(home).adopt(process)
    threading.Thread(target=process.wait, daemon=True).start()  # leaves no zombie under a long-lived client
    return process


def _command(home: Home, *arguments: str) -> list[str]:
    # -P: the caller's working folder must not shadow our imports.
    return [sys.executable, "-P", "-m", "whyso.service", service_pid_file(home).argument, *arguments]


def _failure(home: Home, process: subprocess.Popen[bytes]) -> WhysoError:
    return take_failure(home) or UnavailableError(
        f"The service ended unexpectedly, with code {process.returncode}.", f"Its logs are in {home.logs}."
    )


def _pause(home: Home, deadline: float) -> None:
    if monotonic() > deadline:
        raise UnavailableError(
            f"The service was not ready after {_START_SECONDS} seconds.",
            f"Read {home.service_log}, then run `whyso down` and try again.",
        )
    sleep(0.05)
