"""Writes each post's scores to a file."""

import csv
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from scout_core import printable

SUFFIXES = (".csv", ".jsonl")
_FORMULA = re.compile(r"[\t\n]|\s*[-+=@－＋＝＠]")


def write_scores(path: Path, rows: Sequence[Mapping[str, Any]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix.lower() == ".jsonl":
            file.writelines(f"{json.dumps(row)}\n" for row in rows)
        else:
            csv.writer(file).writerows([rows[0], *(map(_cell, row.values()) for row in rows)])


def _cell(value: object) -> object:
    """A post's id is anyone's text, and must not become a formula in a spreadsheet."""
    if isinstance(value, str):
        return f"'{text}" if _FORMULA.match(text := printable(value)) else text
    return json.dumps(value) if isinstance(value, bool) else value
