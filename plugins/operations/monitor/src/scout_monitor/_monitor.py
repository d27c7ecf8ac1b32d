"""Builds the answers to /metrics and /health, reading the store afresh for each."""

import json
from collections.abc import Iterator
from contextlib import suppress
from http import HTTPStatus

from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from scout_core import ConfigError, ScoutError, Workspace, log
from scout_live.api import Health, source_health

type Answer = tuple[int, str, str]
"""The status, the content type and the body."""

_EXPOSITION = "text/plain; version=0.0.4; charset=utf-8"
# These are shown from the start, since Prometheus counts no increase in a series' first sample.
_COUNTS = ("read", "new", "skipped", "judged", "relevant", "surfaced", "failed", "model_calls")


class Monitor(Collector):
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)

    def metrics(self) -> Answer:
        return HTTPStatus.OK, _EXPOSITION, generate_latest(self._registry).decode()

    def health(self) -> Answer:
        """Report the process's health. A failing source does not fail it, as a restart would not
        help."""
        if (sources := self._sources()) is None:
            status, word = HTTPStatus.SERVICE_UNAVAILABLE, "down"
        else:
            status, word = HTTPStatus.OK, "degraded" if any(s.troubled for s in sources) else "ok"
        return status, "application/json", json.dumps({"status": word}) + "\n"

    def collect(self) -> Iterator[Metric]:
        workspace = self._workspace
        counts = dict.fromkeys(_COUNTS, 0) | workspace.counts()
        events = CounterMetricFamily("scout_events", "What this process has done.", labels=["kind"])
        for kind, count in counts.items():
            events.add_metric([kind], count)
        yield events

        sources = self._sources()
        yield GaugeMetricFamily("scout_store_up", "Whether the store answers.", sources is not None)
        if sources is not None:
            yield from _source_metrics(sources)
            with suppress(ConfigError):  # A dossier may be half edited.
                ids = workspace.store.waiting(workspace.dossiers(), workspace.config.max_attempts)
                yield GaugeMetricFamily("scout_waiting", "Judgments yet to be made.", len(ids))

    def _sources(self) -> list[Health] | None:
        """Return each source's health, or None if the store does not answer."""
        try:
            # This tests the store even when there is no source.
            self._workspace.store.source_state("")
            return source_health(self._workspace)
        except ScoutError as error:
            log.warning("health check: %s", error)
            return None


def _source_metrics(sources: list[Health]) -> list[Metric]:
    def gauge(name: str, meaning: str) -> GaugeMetricFamily:
        return GaugeMetricFamily(f"scout_source_{name}", meaning, labels=["source"])

    up = gauge("up", "0 if the source is failing, quiet or no longer read.")
    lag = gauge("lag_seconds", "How old its newest post was when it was read.")
    read = gauge("last_success_timestamp_seconds", "When it was last read.")
    gaps = gauge("gaps", "Intervals found to be lost in the last week.")
    for source in sources:
        state, labels = source.state, [source.name]
        up.add_metric(labels, not source.troubled)
        gaps.add_metric(labels, len(source.gaps))
        if state.lag_seconds is not None:
            lag.add_metric(labels, state.lag_seconds)
        if state.last_success:
            read.add_metric(labels, state.last_success.timestamp())
    return [up, lag, read, gaps]
