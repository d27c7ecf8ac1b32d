"""Reads the `notifiers` section of scout.yaml."""

import re
from collections.abc import Mapping, Sequence
from datetime import time
from pkgutil import resolve_name
from typing import Any

from attrs import evolve, field, frozen, validators

from scout_core import ConfigError, Evaluation, Status, Workspace, structure

from . import NOTIFIER

ENTRIES = tuple[Any, ...]
"""The core leaves the entries as they are, since only each one's plugin knows its keys."""

_TIME = re.compile(r"(?ai)(\d\d?)(?::(\d\d)(?::00)?)? ?([ap]m)?")


@frozen(kw_only=True)
class NotifierSettings:
    """Holds one entry of `notifiers`. A notifier's plugin subclasses it to add its own keys."""

    plugin: str
    name: str = ""
    """Its outbox is kept under this name."""
    projects: tuple[str, ...] = ()
    min_score: float = field(default=0, validator=[validators.ge(0), validators.le(1)])
    drafts_only: bool = False
    intent: tuple[str, ...] = ()
    labels: Mapping[str, tuple[str, ...]] = field(factory=dict)
    """This maps each label to the values that are wanted. `intent` is short for one of them."""
    bursts: bool = True
    daily_at: str = ""
    interval_seconds: float = field(default=60, validator=[validators.ge(1), validators.le(86_400)])
    """This is the least time between two messages under `watch`."""

    def __attrs_post_init__(self) -> None:
        _ = self.hour

    @property
    def hour(self) -> time | None:
        """Return when the daily digest is sent, or None if the notifier sends at once."""
        if not self.daily_at:
            return None
        if found := _TIME.fullmatch(self.daily_at.strip()):
            hour, minute, half = int(found[1]), int(found[2] or 0), (found[3] or "").lower()
            if minute < 60 and hour in (range(1, 13) if half else range(24)):
                return time(hour % 12 + 12 * (half == "pm") if half else hour, minute)
        raise ValueError(f".daily_at: expected a time such as 08:30, not {self.daily_at[:60]!r}")

    def wants(self, evaluation: Evaluation) -> bool:
        wanted = wanted_labels(self)
        return (
            evaluation.status in self.statuses
            and not evaluation.backfill
            and evaluation.score >= self.min_score
            and (not self.projects or evaluation.project in self.projects)
            and all(evaluation.labels.get(name) in some for name, some in wanted.items())
        )

    @property
    def statuses(self) -> list[Status]:
        if self.drafts_only:
            return [Status.SURFACED]
        return [s for s in Status if s.relevant and s not in (Status.PENDING, Status.DECLINED)]


def wanted_labels(settings: NotifierSettings) -> dict[str, tuple[str, ...]]:
    """Give the values that a notifier wants of each label by which it filters."""
    pairs = [*settings.labels.items(), ("intent", settings.intent)]
    return {name: values for name, values in pairs if values}


def notifiers(workspace: Workspace, names: Sequence[str] = ()) -> list[NotifierSettings]:
    """Return the named notifiers, or else all. A fault in any of them raises `ConfigError`."""
    found: dict[str, NotifierSettings] = {}
    for place, entry in enumerate(getattr(workspace.config, "notifiers", None) or ()):
        origin = f"{workspace.root / 'scout.yaml'}: notifiers[{place}]"
        settings = _read(workspace, entry, origin)
        name = settings.name or settings.plugin
        if name in found:
            raise ConfigError(f"{origin}: two notifiers are named {name!r}; give each a `name`")
        found[name] = evolve(settings, name=name)
    if unknown := set(names) - set(found):
        known = ", ".join(found) or "none"
        raise ConfigError(f"no notifier is named {min(unknown)!r} (notifiers: {known})")
    return [each for each in found.values() if not names or each.name in names]


def _read(workspace: Workspace, entry: object, origin: str) -> NotifierSettings:
    keys = entry if isinstance(entry, Mapping) else {"plugin": entry}
    plugin = next((value for key, value in keys.items() if key.strip().lower() == "plugin"), None)
    if not isinstance(plugin, str) or "/" in plugin:  # An address is a secret, so is not repeated.
        installed = ", ".join(workspace.registry.names(NOTIFIER)) or "none is installed"
        raise ConfigError(f"{origin}: say which `plugin` sends it ({installed})")
    try:
        given = workspace.find(NOTIFIER, plugin).settings or NotifierSettings
    except ConfigError as error:
        raise ConfigError(f"{origin}: {error}") from error
    cls: Any = resolve_name(given) if isinstance(given, str) else given
    settings: NotifierSettings = structure(keys, cls, origin)
    return settings
