"""Tells what kind a document is, and takes it through both stages."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from hashlib import file_digest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml
from attrs import evolve, frozen
from paa_contracts import CaseKind, load_schema
from paa_runtime import (
    PaaDeclarationError,
    PaaEvaluationBasis,
    ProducerRegistration,
    load_paa_declarations,
)

from scout_core import ConfigError

from ._files import SUFFIXES, YAML, read_documents
from ._meaning import Declared, Rules
from ._structure import SCHEMAS, Problem, structural_problems

_KEYS = {kind: set(load_schema(id)["properties"]) for kind, id in SCHEMAS.items()}
_ADDRESS = re.compile(r"/evidence/paa/([0-9a-f]{64})/evidence\.json$")


@frozen
class Checked:
    where: str
    kind: str
    """A kind of PAA document, `history`, or `other`."""
    problems: Sequence[Problem]


def kind_of(document: Any) -> CaseKind | None:
    """Tell a document's kind by its keys, since its schema field may be missing or wrong."""
    if not isinstance(document, dict):
        return None
    likeness = {
        kind: len(keys & document.keys()) / len(keys | document.keys())
        for kind, keys in _KEYS.items()
    }
    best = max(likeness, key=likeness.__getitem__)
    return best if likeness[best] >= 0.4 else None


def check_path(path: Path, rules: Rules) -> Iterator[Checked]:
    """A file, or the files in a folder, where any that is no PAA document is passed over."""
    if not path.is_dir():
        yield from _check_file(path, rules, named=True)
        return
    found = False
    for each in sorted(path.rglob("*")):
        if each.suffix.lower() in SUFFIXES and each.is_file():
            for checked in _check_file(each, rules, named=False):
                found |= checked.kind != "other" or _address(each) is not None
                yield checked
    if not found:
        empty = Problem("structural", "empty", "", "it holds no PAA document")
        yield Checked(str(path), "other", [empty])


def _check_file(path: Path, rules: Rules, *, named: bool) -> Iterator[Checked]:
    if _is_misfiled(path):
        message = "its bytes do not have the hash that it is filed under"
        yield Checked(str(path), "other", [Problem("address", "evidence_tampered", "", message)])
        return
    addressed = _address(path) is not None  # Evidence may be any bytes. Its address vouches for it.
    try:
        for checked in check_values(str(path), read_documents(path), rules):
            passed_over = checked.kind == "other" and (addressed or not named)
            yield evolve(checked, problems=[]) if passed_over else checked
    except ConfigError as error:
        message = str(error).removeprefix(str(path)).lstrip(":, ")
        unreadable = Problem("structural", "unreadable", "", message)
        yield Checked(str(path), "other", [] if addressed else [unreadable])


def check_values(
    name: str, values: Iterable[tuple[int | None, Any]], rules: Rules
) -> Iterator[Checked]:
    """Each value is a document or a list of them, with its line. All events are one history."""
    events, is_empty = [], True
    for line, value in values:
        where = f"{name}:{line}" if line else name
        for index, document in enumerate(value if isinstance(value, list) else [value]):
            is_empty, kind = False, kind_of(document)
            at = f"/{index}" if isinstance(value, list) else ""
            if kind == "event":
                events.append(document)
            elif kind:
                yield Checked(where, kind, _problems(kind, document, rules, at))
            else:
                unknown = Problem("structural", "unknown_document", at, "no kind of PAA document")
                yield Checked(where, "other", [unknown])
    if events:
        yield check_history(name, events, rules)
    elif is_empty:
        yield Checked(name, "other", [Problem("structural", "empty", "", "it holds no document")])


def check_history(where: str, events: Sequence[Any], rules: Rules) -> Checked:
    malformed = [
        problem
        for index, event in enumerate(events)
        for problem in structural_problems("event", event, f"/{index}")
    ]
    return Checked(where, "history", malformed or list(rules.history(events)))


def _problems(kind: CaseKind, document: Any, rules: Rules, at: str = "") -> list[Problem]:
    if malformed := structural_problems(kind, document, at):
        return malformed
    found = _task_problems(document) if kind == "task" else getattr(rules, kind)(document)
    return [evolve(each, path=at + each.path) for each in found]


def _address(path: Path) -> str | None:
    found = _ADDRESS.search(path.absolute().as_posix())
    return found[1] if found else None


def _is_misfiled(path: Path) -> bool:
    if (address := _address(path)) is None:
        return False
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest() != address


def _task_problems(document: Any) -> Iterator[Problem]:
    try:
        _load(document)
    except PaaDeclarationError as error:
        message = str(error).partition("declaration.yaml: ")[2]
        yield Problem("semantic", error.code or "declaration.invalid", error.pointer or "", message)


def _load(document: Any) -> None:
    """Every evaluator counts as registered, since validity cannot depend on what is installed."""
    registry = [
        ProducerRegistration(
            **each | {"evaluation_basis": PaaEvaluationBasis(**each["evaluation_basis"])},
            status="future",
        )
        for each in document["evaluators"]
    ]
    with TemporaryDirectory() as folder:  # The runtime loads only folders, of one version each.
        Path(folder, "declaration.yaml").write_text(yaml.safe_dump(document), encoding="utf-8")
        load_paa_declarations(folder, registry=registry)


def declarations_in(places: Iterable[Path]) -> dict[tuple[str, int], Declared]:
    """Each valid declaration in the files, or below the folders, by task and version."""
    found = {}
    for path in (each for place in places for each in [place, *sorted(place.rglob("*"))]):
        if path.suffix.lower() in YAML:
            with suppress(ConfigError):
                [(_, document)] = read_documents(path)
                if not _problems("task", document, Rules({}, [])):
                    found[document["task"], document["version"]] = document
    return found
