"""A row of a file, with its names and values freed from the way they were typed."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any

from attrs import frozen

type Record = tuple[int, dict[str, Any] | str]
"""The line where a record starts, and its keys and values or else what is wrong with it."""

# With the words that spreadsheets in other languages write for TRUE and FALSE.
_TRUE = "true t yes y 1 1.0 wahr vrai verdadero verdadeiro vero waar sant prawda истина"
_FALSE = "false f no n 0 0.0 falsch faux falso onwaar falskt fałsz ложь"
_FLAGS = dict.fromkeys(_TRUE.split(), True) | dict.fromkeys(_FALSE.split(), False)

ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
_DRESSED = re.compile(r"""="([^"]+)"|'(\d+)|(\d+)\.0""")


@frozen
class BadRow:
    line: int
    problem: str


@frozen
class Row:
    line: int
    values: dict[str, Any]
    """Keys are spelled as `post_id`. Blanks and nulls are left out. A table's values are text."""

    def text(self, key: str) -> str:
        """The value as it was written, or "". Raises `ValueError` for a list or the like."""
        value = self.values.get(key, "")
        if type(value) not in (str, int, float):
            raise ValueError(f"{key} must be text, not {describe(value)}")
        return str(value)

    def identifier(self, key: str) -> str:
        """An id without a spreadsheet's dressing, or "". Raises `ValueError` if it lost digits."""
        if key not in self.values:
            return ""
        text = self.text(key).strip()
        if ROUNDED.fullmatch(text):
            raise ValueError(
                f"{key} {text[:40]} was rounded, as spreadsheets round long numbers; "
                "start again from the original, and keep that column as text"
            )
        dressed = _DRESSED.fullmatch(text)
        return "".join(dressed.groups("")) if dressed else text

    def flag(self, key: str) -> bool | None:
        """True, false, or None if it is blank. Raises `ValueError` for anything else."""
        if key not in self.values:
            return None
        word = folded(str(self.values[key])).rstrip(".")
        if word not in _FLAGS:
            raise ValueError(f"{key} must be true or false, not {describe(self.values[key])}")
        return _FLAGS[word]


def describe(value: object) -> str:
    shapes: dict[type, str] = {dict: "an object", list: "a list", type(None): "null"}
    return shapes.get(type(value)) or repr(value)[:40]


def folded(word: str) -> str:
    return unicodedata.normalize("NFKC", word).strip().lower()


def column_name(key: str, columns: Collection[str]) -> str:
    """`Created At`, `createdAt` and `CREATED-AT` are all the column `created_at`."""
    return _column_name(key[:200], tuple(columns))


@lru_cache(maxsize=1024)
def _column_name(key: str, columns: tuple[str, ...]) -> str:
    words = re.findall(r"[^\W_]+", folded(key))
    spelled = (column for column in columns if column.replace("_", "") == "".join(words))
    return next(spelled, "_".join(words))


def row_of(line: int, record: Mapping[str, Any] | str, columns: Collection[str]) -> Row | BadRow:
    if isinstance(record, str):
        return BadRow(line, record)
    values: dict[str, Any] = {}
    for key, value in record.items():
        if value is None or (isinstance(value, str) and not value.strip()):
            continue
        name = key if key in columns else column_name(key, columns)
        if values.setdefault(name, value) is not value and name in columns:
            return BadRow(line, f"{name} is given twice, in different spellings")
    return Row(line, values)
