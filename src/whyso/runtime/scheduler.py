"""The timer behind reflection, inside the service or alone.

When a job is due is kept in the graph, and the timer only asks. So it catches up after a sleep or a restart, once. It
does not go by the wall clock, which may be put back.
"""

import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

from whyso.model.errors import WhysoError
from whyso.model.reflection import JOB_NAMES, JobName

log = logging.getLogger(__name__)

_JOBS_AT_ONCE = 2  # one may be waiting for a model


@contextmanager
def scheduling(run_if_due: Callable[[JobName], object], poll_seconds: float) -> Iterator[None]:
    stopping, pool = threading.Event(), ThreadPoolExecutor(_JOBS_AT_ONCE, "job")

    def poll(name: JobName) -> None:
        try:
            run_if_due(name)
        except Exception as error:
            is_a_bug = not isinstance(error, WhysoError)
            log.warning("The job %s will be tried again: %s", name, "a bug" if is_a_bug else error, exc_info=is_a_bug)

    def tick() -> None:
        polls: dict[JobName, Future[None]] = {}
        while not stopping.wait(poll_seconds):
            polls |= {name: pool.submit(poll, name) for name in JOB_NAMES if name not in polls or polls[name].done()}

    (timer := threading.Thread(target=tick, name="scheduler", daemon=True)).start()
    try:
        yield
    finally:
        stopping.set()
        timer.join()
        pool.shutdown(wait=False, cancel_futures=True)
