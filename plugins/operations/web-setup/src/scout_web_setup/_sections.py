"""The two lists of scout.yaml that a browser may edit, and how an entry of each is tried."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from attrs import evolve, frozen

from scout_core import Check, Kind, ScoutError, Workspace, kinds
from scout_doctor.api import try_sources
from scout_editor.api import edit_config
from scout_notify import NOTIFIER
from scout_notify.api import notifiers, send_sample

from ._entries import Entry

_TRIAL_SECONDS = 20


@frozen
class Section:
    key: str
    noun: str
    kind: Kind[Any]
    settings: Callable[[Workspace], Sequence[Any]]
    """Those of each entry, in the file's order."""
    trial: Callable[[Workspace, Any], Check]

    def entries(self, workspace: Workspace) -> list[Entry]:
        return [Entry(workspace, self.kind, each.plugin, each) for each in self.settings(workspace)]

    def offers(self, workspace: Workspace) -> list[Entry]:
        """A new entry for each installed plugin."""
        return [Entry(workspace, self.kind, name) for name in workspace.registry.names(self.kind)]

    def save(
        self, workspace: Workspace, entry: Entry, data: Mapping[str, Any] | None, revision: str
    ) -> None:
        """Set these keys of the entry or, given None, remove it.

        `revision` is that of the scout.yaml from which the workspace read the entry.
        """
        names = [each.name for each in self.settings(workspace)]
        place = names.index(entry.settings.name) if entry.settings else len(names)
        if data is not None:
            self._refuse_twin(workspace, entry, entry.changed(data))

        def change(config: dict[str, Any]) -> None:
            items = config.setdefault(self.key, [])
            items += [] if entry.settings else [{"plugin": entry.plugin}]
            if isinstance(items[place], str):
                items[place] = {"plugin": items[place]}
            if self.kind is kinds.SOURCE:
                _pin_names(items, names, entry.plugin)
            merged = {**items[place], **(data or {})}
            kept = {key: value for key, value in merged.items() if value is not None}
            items[place : place + 1] = [] if data is None else [kept]

        edit_config(workspace, change, revision=revision)

    def _refuse_twin(self, workspace: Workspace, entry: Entry, new: Any) -> None:
        name = new.name or (new.plugin if self.kind is NOTIFIER else "")
        for other in (each for each in self.settings(workspace) if each != entry.settings):
            if other.name == name:
                raise ScoutError(f"Another {self.noun} is named {name}. Give this one a name.")
            if evolve(other, name="") == new:
                raise ScoutError(f"scout.yaml has this {self.noun} already.")


def _pin_names(items: list[dict[str, Any]], names: Sequence[str], plugin: str) -> None:
    """Sources with one plugin and address are named apart by their settings. Spelling their names
    out keeps an edit from renaming them, which would lose their cursors."""
    addresses = [each.get("url", "") for each in items if each["plugin"].lower() == plugin]
    for item, name in zip(items, names, strict=False):
        if item["plugin"].lower() == plugin and addresses.count(item.get("url", "")) > 1:
            item.setdefault("name", name)


def _try_source(workspace: Workspace, settings: Any) -> Check:
    workspace.override(sources=(settings,))
    return next(try_sources(workspace, list(workspace.dossiers().values()), _TRIAL_SECONDS))


def _try_notifier(workspace: Workspace, settings: Any) -> Check:
    if error := send_sample(workspace, evolve(settings, name=settings.name or settings.plugin)):
        return Check(settings.plugin, "error", f"It could not send: {error}.")
    return Check(settings.plugin, "ok", "It sent a sample message.")


SOURCES = Section("sources", "source", kinds.SOURCE, lambda w: w.config.sources, _try_source)
NOTIFIERS = Section("notifiers", "notifier", NOTIFIER, notifiers, _try_notifier)
