"""Checks a bundle against itself. It trusts nothing in the folder, and reads nothing outside it."""

import json
import re
import stat
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from attrs import frozen

from scout_core import ScoutError, canonical_json, unique_keys

from . import _parts as parts
from ._bundle import SCHEMA_VERSION
from ._files import MANIFEST, MAX_BYTES, REDACTIONS, SEAL, is_artifact_name, seal_of, sha256_of
from ._redaction import FLAG, SCHEMA, Redaction, fields_of, is_marker

_REQUIRED = (parts.AUDIT, "audit.md", REDACTIONS)
_MAY_BE_ABSENT = (parts.SOURCE, parts.PARENT, parts.EVALUATION, parts.GRADE, parts.GATE_BLOCK)
_JSON_FILES = (parts.AUDIT, *_MAY_BE_ABSENT, parts.BEFORE, REDACTIONS)
_HASH = re.compile("[0-9a-f]{64}")


class Rejected(ScoutError):
    """Each problem starts with the name of its file."""

    def __init__(self, *problems: str) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems


@frozen
class Verified:
    manifest: Mapping[str, Any]
    sha256: str
    """The manifest's, which stands for the whole bundle."""
    audit: Mapping[str, Any]
    redactions: Mapping[tuple[str, str], Redaction]
    """The keys are the artifact and the path."""


def verify(folder: Path) -> Verified:
    """Raises `Rejected`."""
    content, seal = _read(folder / MANIFEST), _read(folder / SEAL)
    if not seal.startswith(sha256_of(content).encode()):
        raise Rejected(f"{MANIFEST} does not have the hash in {SEAL}: one of them was changed")
    manifest = _checked_manifest(_parse(MANIFEST, content))
    artifacts = manifest["artifacts"]
    if seal != seal_of(content, artifacts):
        raise Rejected(f"{SEAL}: changed; it does not list what the manifest does")
    files = _intact_files(folder, artifacts)
    documents = {name: _parse(name, each) for name, each in files.items()}
    redactions = _records(documents.pop(REDACTIONS))
    if problems := list(_disagreements(documents, redactions)):
        raise Rejected(*problems)
    audit = documents[parts.AUDIT]
    if not isinstance(audit, dict) or audit.get("eligible") is not manifest["audit_passed"]:
        raise Rejected(f"{parts.AUDIT}: its outcome is not the one that {MANIFEST} gives")
    return Verified(manifest, sha256_of(content), audit, redactions)


def _read(path: Path) -> bytes:
    try:
        found = path.lstat()
        if stat.S_ISLNK(found.st_mode):
            raise Rejected(f"{path.name}: a symbolic link, which a bundle never has")
        if not stat.S_ISREG(found.st_mode):
            raise Rejected(f"{path.name}: not a plain file")
        if found.st_size > MAX_BYTES:
            raise Rejected(f"{path.name}: larger than the limit of 10 MB")
        return path.read_bytes()
    except FileNotFoundError as error:
        raise Rejected(f"{path.name}: missing") from error
    except OSError as error:
        raise Rejected(f"{path.name}: {error.strerror}") from error


def _parse(name: str, content: bytes) -> Any:
    try:
        document = json.loads(content, object_pairs_hook=unique_keys)
        if any(path.count(".") + path.count("[") > 64 for path, _ in fields_of(document)):
            raise RecursionError
    except RecursionError as error:
        raise Rejected(f"{name}: nested more than 64 deep") from error
    except ValueError as error:
        raise Rejected(f"{name}: not JSON ({error})") from error
    return document


def _checked_manifest(manifest: Any) -> dict[str, Any]:
    match manifest:
        case {"schema_version": int(version)} if version != SCHEMA_VERSION:
            raise Rejected(f"{MANIFEST}: schema {version}, and this Scout reads {SCHEMA_VERSION}")
        case {
            "schema_version": int(),
            "redaction_schema": str(redaction),
            "artifacts": dict(artifacts),
            "absent": dict(absent),
            "identities": dict(),
            "audit_passed": bool(),
            "bundle_id": str(),
            "key_id": str(),
            "label": str(),
        } if redaction == SCHEMA and all(map(_is_hash, artifacts.values())):
            pass
        case _:
            raise Rejected(f"{MANIFEST}: not the manifest of a bundle")
    if outside := [name for name in artifacts if not is_artifact_name(name)]:
        raise Rejected(*(f"{MANIFEST}: {name!r} is not a file in the bundle" for name in outside))
    wanted = [*_REQUIRED, *(name for name in _MAY_BE_ABSENT if name not in absent)]
    problems = [f"{name}: left out of {MANIFEST}" for name in wanted if name not in artifacts]
    problems += [f"{name}: listed as both present and absent" for name in absent & artifacts.keys()]
    if problems:
        raise Rejected(*problems)
    return dict(manifest)


def _is_hash(value: Any) -> bool:
    return isinstance(value, str) and bool(_HASH.fullmatch(value))


def _intact_files(folder: Path, artifacts: Mapping[str, str]) -> dict[str, bytes]:
    """Hash every file, and return those that hold records."""
    extra = {path.name for path in folder.iterdir()} - {MANIFEST, SEAL, *artifacts}
    problems = [f"{name}: extra; the manifest does not list it" for name in sorted(extra)]
    files = {}
    for name, sha256 in sorted(artifacts.items()):
        try:
            if sha256_of(content := _read(folder / name)) != sha256:
                problems.append(f"{name}: changed; its hash is not the one in the manifest")
            elif name in _JSON_FILES:
                files[name] = content
        except Rejected as error:
            problems += error.problems
    if problems:
        raise Rejected(*problems)
    return files


def _records(given: Any) -> dict[tuple[str, str], Redaction]:
    try:
        records = [Redaction(**each) for each in given]
        places = Counter((each.artifact, each.path) for each in records)
    except TypeError as error:
        raise Rejected(f"{REDACTIONS}: not a list of redaction records") from error
    if repeated := [place for place, count in places.items() if count > 1]:
        raise Rejected(*(f"{REDACTIONS}: {name}:{path} is given twice" for name, path in repeated))
    if not all(_is_hash(each.sha256) and isinstance(each.length, int) for each in records):
        raise Rejected(f"{REDACTIONS}: each record needs a sha256 and a length")
    return dict(zip(places, records, strict=True))


def _disagreements(
    documents: Mapping[str, Any], records: Mapping[tuple[str, str], Redaction]
) -> Iterator[str]:
    unmet = dict(records)
    for name, document in documents.items():
        for path, marker in (each for each in fields_of(document) if is_marker(each[1])):
            if (record := unmet.pop((name, path), None)) is None:
                yield f"{name}: {path} is marked {FLAG}, and {REDACTIONS} has no record of it"
            elif canonical_json(marker) != canonical_json(record.marker()):
                yield f"{name}: the marker at {path} differs from its record in {REDACTIONS}"
    for name, path in unmet:
        yield f"{name}: {path} has a record in {REDACTIONS}, and no marker"
