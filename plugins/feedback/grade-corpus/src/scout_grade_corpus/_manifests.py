"""A manifest holds an audit's findings and their digest, which a repair checks."""

import json
from datetime import datetime
from pathlib import Path
from typing import Any

from scout_core import ScoutError, canonical_json, sha256, unique_keys

from ._findings import Findings

_VERSION = 1
_HEADER = ("report_schema_version", "run_at", "db_target", "db_schema_version", "digest")
_MOST_BYTES = 50_000_000


def digest(findings: Findings) -> str:
    return sha256(canonical_json(findings))


def manifest_of(findings: Findings, now: datetime, target: str, version: int) -> dict[str, Any]:
    run_at = now.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    header = (_VERSION, run_at, target, version, digest(findings))
    return dict(zip(_HEADER, header, strict=True)) | findings


def read_findings(path: Path, command: str, key: str, db_version: int) -> Findings:
    """Read the findings of a manifest. One that lacks `key` was not written by `command`."""
    manifest = _read_object(path)
    if key not in manifest:
        raise ScoutError(f"{path} is not a manifest that `grade-corpus {command}` wrote")
    findings = {name: value for name, value in manifest.items() if name not in _HEADER}
    versions = manifest.get("report_schema_version"), manifest.get("db_schema_version")
    if versions != (_VERSION, db_version):
        raise ScoutError(f"{path} is for another version. Run `grade-corpus {command}` again.")
    if manifest.get("digest") != digest(findings):
        raise ScoutError(
            f"{path} was edited: its findings do not match its digest. Nothing was changed. "
            f"Run `grade-corpus {command}` again."
        )
    return findings


def read_replacements(path: Path) -> dict[int, dict[str, Any]]:
    """Reviewed grades, by the id of the grade that each replaces."""
    replacements = _read_object(path)
    for id, grade in replacements.items():
        if not (id.isdecimal() and id == str(int(id[:18])) and isinstance(grade, dict)):
            example = '{"12": {"relevance_judgment": "correct", "action_judgment": "accept"}}'
            raise ScoutError(f"{path}: {id[:40]!r}: expected grades by grade id, as in {example}")
        if grade.get("edited_text") is not None:
            raise ScoutError(f"{path}: {id}: edited_text is not allowed here; use `scout grade`")
    return {int(id): grade for id, grade in replacements.items()}


def _read_object(path: Path) -> dict[str, Any]:
    if path.stat().st_size > _MOST_BYTES:
        raise ScoutError(f"{path} is over the limit of {_MOST_BYTES // 10**6} MB")
    try:
        content = json.loads(path.read_bytes(), object_pairs_hook=unique_keys)
    except (ValueError, RecursionError) as error:
        raise ScoutError(f"{path} cannot be read as JSON: {error}") from error
    if not isinstance(content, dict):
        raise ScoutError(f"{path}: expected one JSON object")
    return content
