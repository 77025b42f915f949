"""What a service leaves in its data folder so that clients can find it, or learn why it did not start."""

import json
from pathlib import Path

from pydantic import BaseModel, ValidationError

from whyso.model.errors import WhysoError, error_from_json
from whyso.model.home import Home, write_private
from whyso.model.operations import Progress
from whyso.runtime.processes import PidFile


class ServiceRecord(BaseModel):
    pid: int
    url: str
    settings_digest: str


def service_pid_file(home: Home) -> PidFile:
    return PidFile(home.run / "service.pid", f"--home={home.path}")


def announce(home: Home, record: ServiceRecord) -> None:
    write_private(_record_file(home), record.model_dump_json())


def withdraw(home: Home) -> None:
    _record_file(home).unlink(missing_ok=True)


def ready_service(home: Home) -> ServiceRecord | None:
    try:
        record = ServiceRecord.model_validate_json(_record_file(home).read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValidationError):
        return None
    process = service_pid_file(home).process()
    return record if process and process.pid == record.pid else None


def report_failure(home: Home, error: WhysoError) -> None:
    write_private(_failure_file(home), json.dumps(error.to_json()))


def take_failure(home: Home) -> WhysoError | None:
    path = _failure_file(home)
    if not path.exists():
        return None
    error = error_from_json(json.loads(path.read_text(encoding="utf-8")))
    path.unlink()
    return error


def report_progress(home: Home, progress: Progress) -> None:
    write_private(home.run / "progress.json", progress.model_dump_json())


def take_progress(home: Home) -> Progress | None:
    path = home.run / "progress.json"
    if not path.exists():
        return None
    progress = Progress.model_validate_json(path.read_bytes())
    path.unlink()
    return progress


def _record_file(home: Home) -> Path:
    return home.run / "service.json"


def _failure_file(home: Home) -> Path:
    return home.run / "failure.json"
