"""Reads candidates. A status is folded from verdicts and changes, and never stored."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal

from attrs import asdict, frozen

from scout_core import Workspace
from scout_store_sql.api import sql_store

from . import ADMISSIBILITY, TRUTH
from ._claims import Claim
from ._tables import (
    PROJECT,
    CanonicalCandidates,
    CanonicalChanges,
    CanonicalTexts,
    CanonicalVerdicts,
)

type Origin = Literal["correction", "readme", "operator", "answer"]
type Status = Literal["inadmissible", "waiting", "added", "approved", "rejected", "erased"]


@frozen(kw_only=True)
class Candidate:
    id: int
    project: str
    origin: Origin
    evaluation_id: int | None
    words_sha256: str
    proposed_by: str
    proposed_at: datetime
    claim: Claim | None
    """This is None once the post behind it is erased."""
    reason: str
    verdicts: Sequence[Any]
    changes: Sequence[Any]
    """Like `verdicts`, these are rows of their table, oldest first."""

    @property
    def truth(self) -> Any:
        """Return a person's verdict, or None."""
        return self._last(TRUTH.name)

    @property
    def status(self) -> Status:
        """A candidate that is `added` is in the dossier, and still waits for its verdict."""
        if self.truth:
            return "approved" if self.truth.passed else "rejected"
        if not self._last(ADMISSIBILITY.name).passed:
            return "inadmissible"
        return "added" if self.changes else "waiting" if self.claim else "erased"

    @property
    def is_open(self) -> bool:
        return self.status in ("waiting", "added")

    def _last(self, evaluator: str) -> Any:
        return next((each for each in self.verdicts[::-1] if each.evaluator == evaluator), None)

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "project": self.project,
            "status": self.status,
            "origin": self.origin,
            "evaluation_id": self.evaluation_id,
            "claim": self.claim and asdict(self.claim),
            "proposed_by": self.proposed_by,
            "proposed_at": self.proposed_at.isoformat().replace("+00:00", "Z"),
            "reason_codes": self._last(ADMISSIBILITY.name).reason_codes,
            "reason": self.reason,
            "judged_by": self.truth and self.truth.actor,
            "changes": [
                {"added": each.added, "version": each.version, "revision": each.revision}
                for each in self.changes
            ],
        }


def read_candidates(workspace: Workspace, *conditions: Any) -> list[Candidate]:
    """Read those that meet the conditions on `CanonicalCandidates`, oldest first."""
    db, table = sql_store(workspace).db, CanonicalCandidates
    columns = (
        PROJECT.alias("project") if c is table.project else c for c in table._meta.sorted_fields
    )
    query = table.select(*columns).order_by(table.id)
    with db.snapshot():
        rows = db.rows(query.where(*conditions) if conditions else query)
        ids = [row.id for row in rows]

        def by_candidate(of: Any) -> dict[int, list[Any]]:
            found = defaultdict(list)
            for row in db.rows_in(of.select().order_by(of._meta.primary_key), of.candidate_id, ids):
                found[row.candidate_id].append(row)
            return found

        texts, verdicts, changes = map(
            by_candidate, (CanonicalTexts, CanonicalVerdicts, CanonicalChanges)
        )
    return [
        Candidate(
            **row._asdict(),
            claim=next((_claim(**each.claim) for each in texts[row.id]), None),
            reason="".join(each.reason for each in texts[row.id]),
            verdicts=verdicts[row.id],
            changes=changes[row.id],
        )
        for row in rows
    ]


def _claim(questions: list[str], resources: list[str], **rest: Any) -> Claim:
    return Claim(questions=tuple(questions), resources=tuple(resources), **rest)
