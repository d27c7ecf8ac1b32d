"""Gathers a bundle, redacts it, and has each renderer write its files."""

from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, Protocol

from attrs import frozen

from scout_core import ConfigError, Evaluation, Workspace, canonical_json, printable
from scout_grading.api import grades_of

from . import RENDERER, _parts
from ._choosing import Choices, chosen_audit, chosen_block, chosen_evaluation
from ._files import check_free, is_artifact_name, sealed, write_folder
from ._key import make_or_read_key
from ._parts import Part
from ._read_only import read_only
from ._redaction import SCHEMA, Redaction, redact

SCHEMA_VERSION = 2
PRODUCTION, REFERENCE = "production-derived and redacted", "reference evidence"


@frozen
class Bundle:
    """All that a renderer is shown. It has been redacted already."""

    manifest: Mapping[str, Any]
    """It does not yet have `artifacts`, which lists the renderers' files."""
    documents: Mapping[str, Any]
    """The keys are file names. A part that the workspace lacks is in the manifest's `absent`."""
    redactions: Sequence[Redaction]


class Renderer(Protocol):
    def render(self, bundle: Bundle) -> Mapping[str, str]:
        """The text of each file to add, by a name with no folder. Equal bundles give equal text."""


def gather(
    workspace: Workspace, choices: Choices, stated: Mapping[str, str | None], **header: Any
) -> Bundle:
    """`stated` has the identities that the operator gave, and `header` goes in the manifest."""
    with read_only(workspace) as view:
        report = chosen_audit(view, choices)
        evaluation = chosen_evaluation(view, report, choices.evaluation_id)
        block = chosen_block(view, report, choices.gate_block_id)
        grade = grades_of(view, [evaluation.id]).get(evaluation.id) if evaluation else None
        window = {"start": report.observed_from, "end": report.observed_to}
        parts = _parts.audit_part(report) | _parts.case_parts(view, evaluation, grade, window)
    parts |= _parts.block_part(block, window) | _parts.before_part(choices.before)
    present = {name: part for name, part in parts.items() if isinstance(part, Part)}

    key = make_or_read_key(workspace)
    id = key.bundle_id(canonical_json({name: part.document for name, part in present.items()}))
    documents, redactions = {}, []
    for name, part in sorted(present.items()):
        documents[name], records = redact(name, part.document, part.rule, key.secret_of(id))
        redactions += records

    identities = {
        "code_revision": f"scout {version('scout-core')}",
        "model_id": _listed(_models(documents.get(_parts.EVALUATION))),
        "prompt_revision": _listed(_prompts(evaluation)),
        "evaluation_id": evaluation and evaluation.id,
        "grade_revision_id": grade and grade.revision_id,
        "gate_block_id": block and block.id,
    }
    manifest = {
        "schema_version": SCHEMA_VERSION,
        "redaction_schema": SCHEMA,
        "audit_schema_version": report.schema_version,
        "audit_passed": report.eligible,
        "bundle_id": id,
        "key_id": key.id,
        "absent": {name: why for name, why in parts.items() if name not in present},
        "identities": identities | {name: printable(text) for name, text in stated.items() if text},
    }
    return Bundle(manifest | header, documents, redactions)


def write_reference_bundle(workspace: Workspace, folder: Path) -> None:
    """Bundle today's audit in a new folder, labelled as made from sample data."""
    check_free(folder, force=False)
    bundle = gather(workspace, Choices(), {}, label=REFERENCE, force_replacement=False)
    write_folder(folder, render(workspace, bundle), force=False)


def _models(redacted: Any) -> Iterator[str]:
    for verdict in redacted["verdicts"] if redacted else ():
        if isinstance(model := verdict["pins"].get("model"), str):
            yield model


def _prompts(evaluation: Evaluation | None) -> Iterator[str]:
    """Yield each prompt's version, cut to the length that `scout prompt show` needs."""
    for verdict in evaluation.verdicts if evaluation else ():
        if len(pin := verdict.pins.get("prompt", "")) == 64 and not pin.strip("0123456789abcdef"):
            yield pin[:12]


def _listed(names: Iterator[str]) -> str | None:
    return ", ".join(dict.fromkeys(names)) or None


def render(workspace: Workspace, bundle: Bundle) -> dict[str, bytes]:
    """Every file of the bundle, by name."""
    files: dict[str, bytes] = {}
    for renderer in workspace.registry.names(RENDERER):
        for name, text in workspace.get(RENDERER, renderer).render(bundle).items():
            if name in files or not is_artifact_name(name):
                raise ConfigError(
                    f"the renderer {renderer!r} cannot write {name!r}: a bundle's file needs a "
                    "plain name that no other has"
                )
            files[name] = text.encode()
    return sealed(files, bundle.manifest)
