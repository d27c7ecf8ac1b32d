"""Reports each notifier's state to `doctor`, `why` and the digest, without calling a service."""

from collections.abc import Iterator
from typing import Any, Literal

from attrs import frozen

from scout_core import Check, ConfigError, Evaluation, Section, Workspace, kinds, plural
from scout_store_sql.api import sql_store

from . import NOTIFIER
from ._outbox import Outbox
from ._schedule import State
from ._settings import NotifierSettings, notifiers, wanted_labels
from ._tables import NotifyAlerts


@frozen
class Health:
    settings: NotifierSettings
    state: State
    waiting: int

    @property
    def condition(self) -> Literal["ok", "new", "failing", "stopped"]:
        if self.state.error:
            return "stopped" if self.state.stopped else "failing"
        return "ok" if self.state.sent_at else "new"

    def summary(self, command: str) -> str:
        """Return the words that follow the notifier's name in a sentence."""
        state, hour = self.state, self.settings.hour
        waiting = f"{plural(self.waiting, 'post')} waiting"
        test = f"`{command} notify test`"
        if state.stopped:
            return f"has stopped, with {waiting}, until {test} passes: {state.error}."
        if state.error:
            return f"is failing, with {waiting}, and will be tried again: {state.error}."
        when = "at once" if hour is None else f"daily at {hour:%H:%M}"
        last = f"It has sent no post yet; {test} tries it"
        if state.sent_at:
            last = f"It last sent on {state.sent_at:%Y-%m-%d at %H:%M} UTC"
        return f"sends {when}, and has {waiting}. {last}."

    def row(self) -> dict[str, Any]:
        """Return the row that `notify list --json` prints."""
        sent_at = self.state.sent_at
        return {
            "name": self.settings.name,
            "plugin": self.settings.plugin,
            "condition": self.condition,
            "waiting": self.waiting,
            "last_sent": sent_at and sent_at.isoformat().replace("+00:00", "Z"),
            "last_error": self.state.error or None,
        }


def health_of(workspace: Workspace, settings: NotifierSettings) -> Health:
    outbox = Outbox(workspace, settings)
    return Health(settings, outbox.state(), outbox.waiting())


def notice_prefix(settings: NotifierSettings) -> str:
    return f"The notifier {settings.name} "


def notices(workspace: Workspace) -> list[str]:
    return [
        notice_prefix(settings) + health.summary("scout")
        for settings in notifiers(workspace)
        if (health := health_of(workspace, settings)).state.error
    ]


def refresh_digest(workspace: Workspace) -> None:
    """A notifier can fail or recover with no scan to bring the notices up to date."""
    workspace.hooks.scout_refresh(workspace=workspace)


def checks(workspace: Workspace) -> Iterator[Check]:
    for settings in notifiers(workspace):
        subject, health = f"notifier {settings.name}", health_of(workspace, settings)
        try:
            workspace.build(NOTIFIER, settings.plugin, settings)
        except ConfigError as error:
            yield Check(subject, "error", f"It cannot send: {error}.")
        else:
            summary = f"It {health.summary(workspace.command)}"
            yield Check(subject, "error" if health.state.error else "ok", summary)
        if settings.projects and (unknown := set(settings.projects) - set(workspace.dossiers())):
            problem = f"Its `projects` name {', '.join(sorted(unknown))}, which no dossier does."
            yield Check(subject, "warning", problem)
        for problem in _unknown_labels(workspace, settings):
            yield Check(subject, "warning", problem)


def _unknown_labels(workspace: Workspace, settings: NotifierSettings) -> Iterator[str]:
    """A misspelt value matches no post, and would silence the notifier without a word."""
    for name, values in wanted_labels(settings).items():
        if name in workspace.registry.names(kinds.ANNOTATOR):
            known = workspace.get(kinds.ANNOTATOR, name).values
            if known and (unknown := sorted(set(values) - set(known))):
                yield f"No post's {name} is {' or '.join(unknown)}. Use {', '.join(known)}."


def sections(workspace: Workspace, evaluation: Evaluation) -> list[Section]:
    query = NotifyAlerts.select().where(NotifyAlerts.candidate_id == evaluation.candidate_id)
    lines = [
        (row.notifier, f"sent {row.sent_at:%Y-%m-%d %H:%M} UTC" if row.sent_at else "waiting")
        for row in sql_store(workspace).db.rows(query.order_by(NotifyAlerts.id))
    ]
    return [Section("Notifications", lines)] if lines else []
