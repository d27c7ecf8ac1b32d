"""Proves what stripped fields held: to a stranger one at a time, or all against the store."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from attrs import evolve

from scout_core import ConfigError, Workspace
from scout_grading.api import Graded, grades_of, history

from . import _parts
from ._choosing import named, terms_of
from ._files import read_json
from ._key import key_path, read_key
from ._read_only import read_only
from ._redaction import Redaction, digest, fields_of, salt_for, text_of
from ._verify import Rejected, Verified

_VERSION = 1
_NOT_STORED = (_parts.AUDIT, _parts.BEFORE)


def disclose(
    workspace: Workspace, bundle: Verified, field: str, value: str | None
) -> dict[str, Any]:
    """A field's value and salt. The value is the store's, unless it is given."""
    artifact, _, path = field.partition(":")
    if (record := bundle.redactions.get((artifact, path))) is None:
        fields = "\n  ".join(f"{name}:{path}" for name, path in bundle.redactions) or "none"
        raise ConfigError(f"{field!r} is not a stripped field. This bundle has:\n  {fields}")
    salt = salt_for(_secret(workspace, bundle), artifact, path)
    if value is None and artifact in _NOT_STORED:
        raise ConfigError(f"{field} did not come from the store; give what it held with --value")
    text = _stored(workspace, bundle, {artifact}).get((artifact, path)) if value is None else value
    if text is None or not _matches(record, salt, text):
        whose = "the store has now" if value is None else "--value gives"
        raise Rejected(f"{field}: it did not hold what {whose}")
    place = {"bundle_id": bundle.manifest["bundle_id"], "artifact": artifact, "path": path}
    return {"schema_version": _VERSION, **place, "salt": salt, "value": text}


def check_disclosure(bundle: Verified, file: Path) -> dict[str, str]:
    """The field and value that the file proves. Raises `Rejected` if it proves none."""
    advice = "`scout evidence disclose` writes one."
    match read_json(file, advice):
        case {
            "schema_version": int(version),
            "bundle_id": str(id),
            "artifact": str(artifact),
            "path": str(path),
            "salt": str(salt),
            "value": str(value),
        } if version == _VERSION:
            pass
        case _:
            raise ConfigError(f"{file}: not a disclosure of version {_VERSION}. {advice}")
    if id != bundle.manifest["bundle_id"]:
        raise Rejected(f"{file}: it speaks of another bundle")
    record = bundle.redactions.get((artifact, path))
    if record is None or not _matches(record, salt, value):
        raise Rejected(f"{file}: {artifact}:{path} did not hold that value")
    return {"artifact": artifact, "path": path, "value": value}


def differences_from_store(workspace: Workspace, bundle: Verified) -> Iterator[str]:
    """Each stripped field whose value the store does not have."""
    secret = _secret(workspace, bundle)
    records = [each for each in bundle.redactions.values() if each.artifact not in _NOT_STORED]
    stored = _stored(workspace, bundle, {each.artifact for each in records})
    for each in records:
        text = stored.get((each.artifact, each.path))
        if text is None or not _matches(each, salt_for(secret, each.artifact, each.path), text):
            yield f"{each.artifact}: {each.path} did not hold what the store has now"


def _matches(record: Redaction, salt: str, text: str) -> bool:
    # A salt of any other length could swallow the start of the value.
    well_formed = re.fullmatch("[0-9a-f]{64}", salt) and len(text) == record.length
    return bool(well_formed) and digest(salt, text) == record.sha256


def _secret(workspace: Workspace, bundle: Verified) -> bytes:
    path = key_path(workspace)
    if not path.exists() or (key := read_key(workspace)).id != bundle.manifest["key_id"]:
        raise ConfigError(
            f"{path} is not the key that salted this bundle. Run this in the workspace that made "
            "it, or name that with `scout -C DIR`."
        )
    return key.secret_of(bundle.manifest["bundle_id"])


def _stored(workspace: Workspace, bundle: Verified, wanted: set[str]) -> dict[tuple[str, str], str]:
    """What the store has for each field of these artifacts, with the grade as it then stood."""
    ids, (window, _) = bundle.manifest["identities"], terms_of(bundle.audit, _parts.AUDIT)
    parts: _parts.Parts = {}
    with read_only(workspace) as view:
        if _parts.GATE_BLOCK in wanted:
            parts |= _parts.block_part(named(view, ids["gate_block_id"]), window)
        if wanted - {_parts.GATE_BLOCK}:
            evaluation = named(view, ids["evaluation_id"])
            grade = _grade_at(view, evaluation.id, ids["grade_revision_id"])
            parts |= _parts.case_parts(view, evaluation, grade, window)
    return {
        (name, path): text_of(value)
        for name, part in parts.items()
        if isinstance(part, _parts.Part)
        for path, value in fields_of(part.document)
    }


def _grade_at(view: Workspace, evaluation_id: int, revision_id: int | None) -> Graded | None:
    now = grades_of(view, [evaluation_id]).get(evaluation_id)
    if now is None or now.revision_id == revision_id:
        return now
    earlier = (each.graded for each in history(view, evaluation_id))
    then = next((each for each in earlier if each.revision_id == revision_id), None)
    return then and evolve(then, excluded_because=now.excluded_because)  # No revision has that.
