"""A source or notifier of scout.yaml, and how much of it a browser may see and change.

A browser never chooses which variable is read, or where its secret is sent, and names no file
outside the workspace. Those take access to scout.yaml itself.
"""

import os
import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal, get_origin

import attrs

from scout_core import ConfigError, Kind, SourceSettings, Workspace, kinds, structure, unstructure
from scout_live.api import shown_address
from scout_notify.api import NotifierSettings

from ._forms import Field, as_lines, from_lines

_ROUTING = re.compile(r"url|host|port|server|endpoint|address|domain|instance|proxy|security")
_HARMLESS_TEXT = ("name", "daily_at", "handle", "sender", "thread_id")
_SELDOM_CHANGED = re.compile(r"_(seconds|minutes|days|lookups|requests|url)$")
_POST_FILES = (".csv", ".json", ".jsonl", ".ndjson", ".tsv")
_HINTS = {
    "name": "What Scout calls it. Under a new name, it starts afresh.",
    "url": "Its address, or the path of a file in the workspace.",
    "projects": "Leave this empty for every project.",
    "prefilter": "Keep only the posts that have a keyword.",
    "interval_seconds": "The pause between two turns, while Scout is watching.",
    "look_back_days": "How far back its first read goes.",
    "min_score": "From 0 to 1. A post with a lower score is not sent.",
    "drafts_only": "Send only the posts that have a draft ready.",
    "intent": "Send only these, such as question or problem. Leave it empty for every post.",
    "bursts": "Also tell you when several people report one problem within hours.",
    "daily_at": "A time such as 08:30, for one message a day. Leave it empty to be told at once.",
}


class Entry:
    def __init__(self, workspace: Workspace, kind: Kind[Any], plugin: str, settings: Any = None):
        """`settings` are those in force. A new entry has none."""
        self._workspace, self.settings = workspace, settings
        self.component = workspace.find(kind, plugin)
        plain = SourceSettings if kind is kinds.SOURCE else NotifierSettings
        named: Any = self.component.settings or plain
        self.cls = resolve_name(named) if isinstance(named, str) else named
        self.plugin = plugin.lower()
        self._keys = [f for f in attrs.fields(attrs.resolve_types(self.cls)) if f.name != "plugin"]

    @property
    def variables(self) -> dict[str, bool]:
        """Whether each variable that holds one of its secrets is set."""
        names = (self._value(key) for key in self._keys if key.name.endswith("_env"))
        # What is not in capitals may be the secret itself, pasted in the wrong place.
        return {
            name if re.fullmatch(r"[A-Z_][A-Z0-9_]*", name) else "…": bool(os.environ.get(name))
            for name in names
            if name
        }

    @property
    def required(self) -> list[str]:
        return [key.name for key in self._keys if key.default is attrs.NOTHING]

    @property
    def locked(self) -> list[str]:
        """The keys that only scout.yaml can set."""
        return [key.name for key in self._keys if not self._is_editable(key)]

    @property
    def guarded(self) -> list[str]:
        """Those of them that are locked to protect a secret. The form has no field for the rest."""
        return [key.name for key in self._keys if self._is_guarded(key)]

    @property
    def can_be_added(self) -> bool:
        return not set(self.required) & set(self.locked)

    @cached_property
    def needs_no_setting(self) -> bool:
        if self.required:
            return False
        try:
            self._workspace.build(self.component.kind, self.plugin, self.cls(plugin=self.plugin))
        except ConfigError:
            return False
        return True

    def fields(self) -> list[Field]:
        found = [self._field(key) for key in self._keys if self._is_editable(key)]
        return sorted(found, key=lambda field: not field.required)

    def data(self, typed: Mapping[str, str]) -> dict[str, Any]:
        """The keys that these changes set. None stands for a key to remove."""
        lists = {each.name for each in self.fields() if each.kind == "lines"}
        for name, text in typed.items():
            for value in text.split("\n"):
                _check(self._workspace.root, name, value.strip())
        return {
            name: (from_lines(text) if name in lists else text) or None
            for name, text in typed.items()
        }

    def changed(self, data: Mapping[str, Any]) -> Any:
        """Its settings with those keys set. Raises `ConfigError` if they are not valid."""
        given = {"plugin": self.plugin} | (unstructure(self.settings) if self.settings else {})
        kept = {key: value for key, value in {**given, **data}.items() if value is not None}
        settings = structure(kept, self.cls, self.plugin)
        if unknown := set(settings.projects) - set(self._workspace.dossiers()):
            raise ConfigError(f"projects: there is no project {min(unknown)!r}")
        return settings

    def _is_editable(self, key: Any) -> bool:
        is_plain = key.type in (str, bool, int, float) or key.type == tuple[str, ...]
        return is_plain and not self._is_guarded(key)

    def _is_guarded(self, key: Any) -> bool:
        if key.name.endswith("_env"):
            return True
        # Beside a secret, text that is not known to be harmless may name a host.
        may_route = _ROUTING.search(key.name) or (
            key.type is str and key.name not in _HARMLESS_TEXT
        )
        return bool(may_route and self.variables)

    def _value(self, key: Any) -> Any:
        is_fixed = isinstance(key.default, str | int | float | tuple)
        return getattr(self.settings, key.name, key.default if is_fixed else "")

    def _field(self, key: Any) -> Field:
        value = self._value(key)
        kind: Literal["line", "lines", "flag"] = "line"
        if key.type is bool:
            kind, value = "flag", str(bool(value)).lower()
        elif get_origin(key.type) is tuple:
            kind, value = "lines", as_lines(map(shown_address, value))
        else:
            value = f"{value:g}" if isinstance(value, float) else shown_address(str(value))
        label = "Address" if key.name == "url" else key.name.replace("_", " ").capitalize()
        hint = key.metadata.get("help") or _HINTS.get(key.name, "")
        required = key.name in self.required
        seldom = _SELDOM_CHANGED.search(key.name) or (key.name == "url" and self.needs_no_setting)
        return Field(key.name, label, value, kind, hint, required, bool(seldom) and not required)


def _check(root: Path, name: str, value: str) -> None:
    """Any text may be taken for a path by some plugin, so all of it is held to the workspace."""
    if "…" in value:
        raise ConfigError(f"{name}: a part of it is hidden, so type the whole of it to change it")
    path = Path(value)
    leaves = not value.isprintable() or value.startswith(("~", "file:"))
    if leaves or not (root / path).resolve().is_relative_to(root.resolve()):
        raise ConfigError(f"{name}: only scout.yaml itself can name a file outside the workspace")
    if name == "url" and value and not re.match(r"(?i)(http|ws)s?://", value):
        is_hidden = any(part.startswith(".") for part in path.parts)
        if is_hidden or path.suffix.lower() not in _POST_FILES:
            raise ConfigError(
                "url: give an address that starts with https://, or a CSV or JSON file of posts"
            )
