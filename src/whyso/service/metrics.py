"""Prometheus metrics. No label holds a space's name or anyone's words."""

from collections.abc import Iterator
from time import monotonic, perf_counter
from typing import get_args

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from whyso.engine.upkeep import Upkeep
from whyso.model.operations import Part, ServiceStatus

_BUCKETS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)
_POLLED = ("/health", "/metrics", "/v1/status")  # a monitor does not keep the service from being idle


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter("whyso_requests", "Requests answered.", ["route", "status"], registry=registry)
        self.seconds = Histogram(
            "whyso_request_seconds", "Time to answer.", ["route"], registry=registry, buckets=_BUCKETS
        )

    def text(self, status: ServiceStatus) -> bytes:
        return generate_latest(self._registry) + generate_latest(_State(status))


class Measuring:
    def __init__(self, app: ASGIApp, metrics: Metrics, upkeep: Upkeep) -> None:
        self._app = app
        self._upkeep = upkeep
        self._metrics = metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, status = perf_counter(), 500

        async def noting(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        is_use = scope["type"] == "http" and scope["path"] not in _POLLED
        self._upkeep.requests_in_flight += is_use
        try:
            await self._app(scope, receive, noting)
        finally:
            if is_use:
                self._upkeep.last_request = monotonic()
                self._upkeep.requests_in_flight -= 1
            if scope["type"] == "http":
                # A path with parameters or with no route could hold anything.
                route = "other" if "route" not in scope or scope.get("path_params") else scope["path"]
                self._metrics.requests.labels(route, status).inc()
                self._metrics.seconds.labels(route).observe(perf_counter() - started)


class _State(Collector):
    def __init__(self, status: ServiceStatus) -> None:
        self._status = status

    def collect(self) -> Iterator[Metric]:
        status, model = self._status, self._status.model
        plain = {
            "whyso_pending": ("Memories that are not yet fully processed.", status.pending),
            "whyso_model_calls_today": ("Calls to the chat model.", model.calls if model else None),
            "whyso_model_tokens_today": ("Tokens spent on the chat model.", model.tokens if model else None),
        }
        yield from (GaugeMetricFamily(name, text, value) for name, (text, value) in plain.items() if value is not None)
        problems = GaugeMetricFamily("whyso_problems", "What `whyso status` warns of.", labels=["part"])
        for part in get_args(Part):
            problems.add_metric([part], sum(each.part == part for each in status.problems))
        jobs = GaugeMetricFamily("whyso_job_last_run_seconds", "When each job last ran.", labels=["job", "outcome"])
        for job in status.jobs:
            if job.last_run:
                jobs.add_metric([job.name, job.last_outcome or ""], job.last_run.timestamp())
        yield from (problems, jobs)
