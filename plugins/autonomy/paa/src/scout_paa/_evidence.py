"""Evidence, named by its hash: in the workspace for people, and in the store for other machines."""

from collections.abc import Iterator
from pathlib import Path

import paa_runtime as paa

from scout_core import Workspace
from scout_store_sql.api import sql_store

from ._records import AutonomyError
from ._runtime import refusals
from ._tables import PaaEvidence

MAX_BYTES = 50_000_000


def keep_evidence(workspace: Workspace, content: bytes) -> tuple[str, str]:
    """Keep these bytes for good, and return their reference and hash. Leave posts' text out."""
    save(workspace, content)
    with refusals():
        return paa.store_evidence(content, root=workspace.root)


def save(workspace: Workspace, content: bytes) -> None:
    """Keep the evidence in the store, and write no file."""
    if len(content) > MAX_BYTES:
        raise AutonomyError("the evidence is larger than the limit of 50 MB")
    db, sha256 = sql_store(workspace).db, paa.compute_sha256(content)
    with db.transaction():
        if not db.count(PaaEvidence.select().where(PaaEvidence.sha256 == sha256)):
            db.insert(PaaEvidence, sha256=sha256, content=content)


def read_evidence(workspace: Workspace, sha256: str) -> bytes:
    """The store's copy, or else the folder's, hashed again."""
    query = PaaEvidence.select(PaaEvidence.content).where(PaaEvidence.sha256 == sha256)
    if (row := sql_store(workspace).db.first(query)) is None:
        with refusals():
            return paa.verify_evidence(paa.evidence_ref_for(sha256), sha256, root=workspace.root)
    if paa.compute_sha256(content := bytes(row.content)) != sha256:
        raise AutonomyError(f"the store's copy of the evidence {sha256} has been tampered with")
    return content


def ensure_stored(workspace: Workspace, sha256: str) -> None:
    """Make sure that the store has cited evidence. A copy in this folder must be intact too."""
    in_folder = (workspace.root / paa.evidence_ref_for(sha256)).exists()
    save(workspace, (verify_file if in_folder else read_evidence)(workspace, sha256))


def verify_file(workspace: Workspace, sha256: str) -> bytes:
    """The folder's copy, which is the one that an approver reads."""
    try:
        return paa.verify_evidence(paa.evidence_ref_for(sha256), sha256, root=workspace.root)
    except paa.EvidenceError as error:
        advice = f"`{workspace.command} paa restore` writes it again from the store"
        raise AutonomyError(f"{error}. {advice}") from error


def restore_evidence(workspace: Workspace) -> Iterator[Path]:
    """Write each file that is missing or altered. An altered one is kept, as `.altered`."""
    hashes = PaaEvidence.select(PaaEvidence.sha256).order_by(PaaEvidence.id)
    for sha256 in sql_store(workspace).db.column(hashes):
        content = read_evidence(workspace, sha256)
        if (path := workspace.root / paa.evidence_ref_for(sha256)).exists():
            if path.read_bytes() == content:
                continue
            path.replace(path.with_suffix(".altered"))
        paa.store_evidence(content, root=workspace.root)
        yield path
