"""Forms that save only the fields that were changed in them, so that no hand edit is undone."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from attrs import frozen
from flask import request

from scout_core import ScoutError, sha256


@frozen
class Field:
    name: str
    label: str
    stored: str
    """What the file says now, as the form shows it."""
    kind: Literal["line", "text", "lines", "flag"] = "line"
    hint: str = ""
    required: bool = False
    advanced: bool = False

    @property
    def stamp(self) -> str:
        """The form sends this back, which tells what it had shown."""
        return _stamp(self.stored)

    @property
    def typed(self) -> str | None:
        """What the operator changed it to, or None if they left it alone."""
        if not (values := request.form.getlist(self.name)):
            return None
        text = _tidied(values[-1])  # A ticked box comes after a hidden field that says "false".
        return None if _stamp(text) in (self._shown, self.stamp) else text

    @property
    def value(self) -> str:
        return self.stored if self.typed is None else self.typed

    @property
    def in_conflict(self) -> bool:
        return self.typed is not None and self.is_stale

    @property
    def is_stale(self) -> bool:
        """Whether the file has changed here since the form was shown."""
        return self._shown != self.stamp

    @property
    def _shown(self) -> str | None:
        return request.form.get(f"shown.{self.name}")


def changes(fields: Sequence[Field]) -> dict[str, str]:
    """What was typed, by the field's name. Raises if the file has changed in the same place."""
    if labels := [each.label for each in fields if each.in_conflict]:
        raise ScoutError(
            f"Nothing was saved, because the file was edited meanwhile: {', '.join(labels)}. "
            "What it says now is shown under yours. Keep what you want of both, and save again."
        )
    return {each.name: each.typed for each in fields if each.typed is not None}


def check_unchanged(fields: Sequence[Field]) -> None:
    """Raises if the file has changed in any of them, so that nothing is removed unread."""
    if labels := [each.label for each in fields if each.is_stale]:
        raise ScoutError(
            f"Nothing was removed, because the file was edited meanwhile: {', '.join(labels)}."
        )


def as_lines(items: Iterable[str]) -> str:
    return "\n".join(map(_one_line, items))


def from_lines[T](typed: str, known: Mapping[str, T] | None = None) -> list[T | str]:
    """One item a line. One that was there before stays as it was, line breaks and settings too."""
    kept = {_one_line(text): item for text, item in (known or {}).items()}
    lines = dict.fromkeys(filter(None, map(_one_line, typed.split("\n"))))
    return [kept.get(line, line) for line in lines]


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _tidied(text: str) -> str:
    return text.replace("\r\n", "\n").strip()


def _stamp(text: str) -> str:
    return sha256(_tidied(text))[:16]
