"""The timer behind reflection, inside the service or alone.

When a job is due is kept in the graph, and the timer only asks. So it catches up after a sleep or a restart, once.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC

from whyso.model.errors import WhysoError
from whyso.model.reflection import JOB_NAMES, JobName

log = logging.getLogger(__name__)

_JOBS_AT_ONCE = 2  # one may be waiting for a model


@contextmanager
def scheduling(run_if_due: Callable[[JobName], object], poll_seconds: float) -> Iterator[None]:
    from apscheduler.executors.pool import ThreadPoolExecutor
    from apscheduler.schedulers.background import BackgroundScheduler

    def poll(name: JobName) -> None:
        try:
            run_if_due(name)
        except WhysoError as error:
            log.warning("The job %s will be tried again: %s", name, error)

    logging.getLogger("apscheduler").setLevel(logging.ERROR)  # it warns whenever a long job misses a poll
    scheduler = BackgroundScheduler(
        executors={"default": ThreadPoolExecutor(_JOBS_AT_ONCE)},
        job_defaults={"coalesce": True, "max_instances": 1, "misfire_grace_time": None},
        timezone=UTC,
    )
    for name in JOB_NAMES:
        scheduler.add_job(poll, "interval", args=[name], id=name, seconds=poll_seconds)
    scheduler.start()
    try:
        yield
    finally:
        scheduler.shutdown(wait=False)
