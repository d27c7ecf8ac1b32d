"""`scout doctor`."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import timedelta

import click
from attrs import asdict

from scout_core import (
    Check,
    Dossier,
    Fetch,
    Query,
    Scan,
    ScoutError,
    SourceSettings,
    Status,
    Workspace,
    json_option,
    kinds,
    log,
    pass_workspace,
    plural,
    say,
    say_json,
)

from ._health import source_health
from ._hooks import one_by_one
from ._readers import join_all

_ENOUGH_POSTS = 1000


@click.command()
@click.option(
    "--timeout",
    type=click.FloatRange(0, 3600, min_open=True),
    default=30,
    metavar="SECONDS",
    show_default=True,
    help="How long to try the sources for.",
)
@json_option
@pass_workspace
def doctor(workspace: Workspace, timeout: float, as_json: bool) -> None:
    """Check the plugins, config, dossiers, store, models and sources, and say how to fix them.

    Each source is really read, but nothing is stored and no cursor moves. Exits with 1 if any check
    finds an error.
    """
    workspace.require()
    errors = 0
    for check in _checks(workspace, timeout):
        errors += check.outcome == "error"
        if as_json:
            say_json(asdict(check))
        else:
            say(
                f"{check.outcome:<8} {check.subject}: {check.message}".replace("\n", "\n" + " " * 9)
            )
    if errors:
        raise ScoutError(f"{plural(errors, 'check')} failed")


def _checks(workspace: Workspace, timeout: float) -> Iterator[Check]:
    for failure in workspace.registry.failures:
        yield Check("plugins", "error", f"{failure}. Reinstall it, or uninstall it.")
    [config] = _guarded("scout.yaml", lambda: _config(workspace))
    yield config
    [dossiers] = _guarded("dossiers", lambda: _dossiers(workspace))
    yield dossiers
    if config.outcome == "error":
        return  # Every other check needs it.
    store = _guarded("store", lambda: _store(workspace))
    yield from store
    projects = list(workspace.dossiers().values()) if dossiers.outcome == "ok" else []
    if projects:
        yield from _guarded("pipeline", lambda: _pipeline(workspace))
    told = {check.message for check in (dossiers, *store)}
    for plugin, call in one_by_one(workspace.hooks.scout_checks, workspace):
        yield from (check for check in _guarded(plugin, call) if check.message not in told)
    if not workspace.config.sources:
        yield Check("sources", "warning", f"None yet. Add one: `{workspace.command} source add`.")
    elif not projects:
        yield Check("sources", "warning", "Not tried, since their searches come from the dossiers.")
    else:
        yield from _try_sources(workspace, projects, timeout)
    if store[0].outcome == "ok":
        yield from _history(workspace)


def _guarded(subject: str, find: Callable[[], Iterable[Check] | None]) -> list[Check]:
    try:
        return list(find() or ())
    except (ScoutError, OSError) as error:
        return [Check(subject, "error", str(error))]
    except Exception as error:
        log.debug("checking %s", subject, exc_info=True)
        return [Check(subject, "error", f"It crashed: {error!r}. `scout --debug` shows where.")]


def _config(workspace: Workspace) -> Iterator[Check]:
    yield Check(
        "scout.yaml", "ok", f"Valid, with {plural(len(workspace.config.sources), 'source')}."
    )


def _dossiers(workspace: Workspace) -> Iterator[Check]:
    if projects := workspace.dossiers():
        yield Check("dossiers", "ok", f"Valid: {', '.join(projects)}.")
    else:
        yield Check("dossiers", "warning", f"None yet. Add one: `{workspace.command} project add`.")


def _store(workspace: Workspace) -> Iterator[Check]:
    with workspace.store.transaction():
        relevant = workspace.store.count(Query())
    yield Check("store", "ok", f"It can be written, and has {plural(relevant, 'relevant post')}.")
    failures = Query(statuses=[Status.FAILED, Status.DRAFTING_FAILED], relevant_only=False)
    if failed := workspace.store.count(failures):
        listing = f"{workspace.command} list --status failed --status drafting_failed"
        advice = f"See `{listing}`, then `why ID`."
        yield Check("store", "warning", f"{plural(failed, 'evaluation')} failed. {advice}")


def _pipeline(workspace: Workspace) -> Iterator[Check]:
    config = workspace.config
    Scan(workspace, config.sources)
    yield Check("pipeline", "ok", f"Judged by {config.relevance}, drafted by {config.drafter}.")
    for gate in config.required_gates:
        if gate not in workspace.registry.names(kinds.GATE):
            advice = "Install its plugin, or take it out of `required_gates`."
            yield Check("pipeline", "error", f"The gate {gate} is missing. {advice}")


def _try_sources(
    workspace: Workspace, dossiers: Sequence[Dossier], timeout: float
) -> Iterator[Check]:
    stop = threading.Event()
    trials = [_Trial(workspace, each, dossiers, stop) for each in workspace.config.sources]
    for trial in trials:
        trial.start()
    join_all(trials, timeout)
    checks = [trial.outcome(timeout) for trial in trials]
    stop.set()
    yield from checks


class _Trial(threading.Thread):
    """Reads a source's last day at most, and throws the posts away."""

    def __init__(
        self,
        workspace: Workspace,
        settings: SourceSettings,
        dossiers: Sequence[Dossier],
        stop: threading.Event,
    ) -> None:
        super().__init__(name=f"source {settings.name}", daemon=True)
        self._workspace = workspace
        self._settings = settings
        served = [d for d in dossiers if not settings.projects or d.project in settings.projects]
        since = workspace.now() - timedelta(days=min(settings.look_back_days, 1))
        may_match = (lambda _: False) if settings.prefilter else None
        self._request = Fetch(dossiers=served, since=since, may_match=may_match, stop=stop)
        self._read: int | None = None
        self._skipped: list[str] = []
        self._errors: list[Check] = []

    def run(self) -> None:
        self._errors = _guarded(self.name, self._fetch)

    def _fetch(self) -> None:
        source = self._workspace.build(kinds.SOURCE, self._settings.plugin, self._settings)
        for batch in source.fetch(self._request):
            self._read = (self._read or 0) + len(batch.posts) + batch.passed_over
            self._skipped += batch.skipped
            if self._read >= _ENOUGH_POSTS:
                return
        self._read = self._read or 0

    def outcome(self, timeout: float) -> Check:
        if self._errors:
            return self._errors[0]
        if self._read is None:
            advice = "Check its `url` and your network, or try a longer --timeout."
            return Check(self.name, "error", f"Nothing came in {timeout:g} s. {advice}")
        if self._skipped:
            skipped = plural(len(self._skipped), "item")
            return Check(self.name, "warning", f"It skipped {skipped}, first {self._skipped[0]}")
        return Check(self.name, "ok", f"It answered, with {plural(self._read, 'recent post')}.")


def _history(workspace: Workspace) -> Iterator[Check]:
    for health in source_health(workspace):
        subject = f"source {health.name}"
        if health.troubled:
            yield Check(subject, "warning", f"By its record, it {health.summary}")
        yield from (Check(subject, "warning", f"It has a gap: {gap}") for gap in health.gaps)
