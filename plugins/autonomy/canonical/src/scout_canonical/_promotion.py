"""Takes a claim through both verdicts and into its dossier, as far as the position allows.

Each step is one transaction that reads the position first and writes the file last.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import asdict, evolve

from scout_core import Dossier, Post, ScoutError, Violation, Workspace, log, sha256
from scout_editor.api import edit_dossier
from scout_paa.api import Position, demote, position_for
from scout_store_sql.api import sql_store

from . import ADMISSIBILITY, TASK, TRUTH
from ._candidates import Candidate, Origin, read_candidates
from ._claims import Claim, next_version, words
from ._tables import (
    CanonicalCandidates,
    CanonicalChanges,
    CanonicalTexts,
    CanonicalVerdicts,
    belongs_to,
)

AUTOMATIC = "scout:automatic"


def fingerprint(text: str) -> str:
    return sha256(" ".join(words(text)))


class Promotion:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._db = sql_store(workspace).db

    def position(self, project: str) -> Position:
        """Raises `ScoutError` unless Scout may work on that project's dossier."""
        position = position_for(self._workspace, TASK, project)
        activate = f"{self._workspace.command} paa activate {TASK}"
        if position.declaration.deployment == "disabled":
            raise ScoutError(f"{TASK} is disabled; `{activate}` enables it")
        if position.effective == "manual":
            advice = f"`{activate} --start-at hitl` changes that"
            raise ScoutError(f"{position} is at manual, so facts are written by hand; {advice}")
        if position.problem:
            raise ScoutError(position.problem)
        return position

    def propose(
        self,
        project: str,
        claim: Claim,
        origin: Origin,
        actor: str,
        evaluation_id: int | None = None,
    ) -> Candidate:
        """Record a candidate and its admissibility. Above hitl, add it if it is admissible."""
        table, key = CanonicalCandidates, fingerprint(claim.text)
        with self._db.transaction():
            position, dossier = self.position(project), self._workspace.dossier(project)
            same = (belongs_to(project), table.words_sha256 == key)
            earlier = read_candidates(self._workspace, *same)
            if twin := next((each for each in earlier if each.is_open), None):
                raise ScoutError(f"candidate {twin.id} says that already, and waits for a verdict")
            id = self._record(project, claim, origin, actor, evaluation_id)
            violations = self._violations(claim, dossier, evaluation_id)
            self._note_admissibility(id, position, dossier, violations)
        if not violations and not any(each.status == "rejected" for each in earlier):
            self._add_unattended(id, project, claim)
        return self.candidate(id)

    def accept(
        self, project: str, claim: Claim, actor: str, evaluation_id: int | None, post: Post | None
    ) -> Candidate:
        """Record a person's own claim with both verdicts, and add it, or raise `ScoutError`.

        Scout decides nothing here, so the task need not be active. The claim must not name the
        author of `post`, or quote it.
        """
        with self._db.transaction():
            position = position_for(self._workspace, TASK, project)
            dossier = self._workspace.dossier(project)
            if violations := self.check(claim, dossier, post):
                raise ScoutError(" ".join(each.message for each in violations))
            id = self._record(project, claim, "answer", actor, evaluation_id)
            self._note_admissibility(id, position, dossier, violations)
            self._note(id, TRUTH.name, position, dossier, "", passed=True, actor=actor)
            self._add(id, claim, dossier, f"approved by {actor}")
            return self.candidate(id)

    def _record(
        self, project: str, claim: Claim, origin: Origin, actor: str, evaluation_id: int | None
    ) -> int:
        about = {"evaluation_id": evaluation_id}
        by = {"origin": origin, "proposed_by": actor, "proposed_at": self._workspace.now()}
        key = {"project": project, "words_sha256": fingerprint(claim.text)}
        id: int = self._db.insert(CanonicalCandidates, **key, **about, **by)
        self._db.insert(CanonicalTexts, candidate_id=id, claim=asdict(claim), **about)
        return id

    def _add_unattended(self, id: int, project: str, claim: Claim) -> None:
        """The candidate is committed first, so that no kill leaves a fact that nobody reviews."""
        with self._db.transaction():
            position, dossier = self.position(project), self._workspace.dossier(project)
            granted = position.event if position.enforced and position.promoted else None
            if granted and not self._violations(claim, dossier, None):
                self._add(id, claim, dossier, f"added at {position.current}", granted.motion_id)

    def approve(self, id: int, actor: str, reason: str = "") -> Candidate:
        """Record that it is true, and add it. It comes back `inadmissible` if it now is."""
        with self._db.transaction():
            if (candidate := self.candidate(id)).status == "approved":
                return candidate
            claim, project = _open_claim(candidate), candidate.project
            position, dossier = self.position(project), self._workspace.dossier(project)
            # It is there already if it was added by hand, or a kill came before the commit.
            is_new = candidate.status == "waiting" and not claim.is_in(dossier)
            if is_new and (violations := self._violations(claim, dossier, candidate.evaluation_id)):
                self._note_admissibility(id, position, dossier, violations)
                return self.candidate(id)
            self._note(id, TRUTH.name, position, dossier, reason, passed=True, actor=actor)
            if is_new:
                self._add(id, claim, dossier, f"approved by {actor}")
            return self.candidate(id)

    def reject(self, id: int, actor: str, reason: str = "") -> Candidate:
        """Record that it is not true. One that Scout added by itself is taken out, and demotes."""
        workspace = self._workspace
        with self._db.transaction():
            candidate = self.candidate(id)
            if is_news := candidate.status != "rejected":
                _open_claim(candidate)
                position = position_for(workspace, TASK, candidate.project)
                dossier = workspace.dossiers().get(candidate.project)
                self._note(id, TRUTH.name, position, dossier, reason, passed=False, actor=actor)
                self._withdraw(candidate, position)
        # Apart, so that a file which cannot be rewritten does not undo the demotion.
        with self._db.transaction():
            candidate, dossier = self.candidate(id), workspace.dossiers().get(candidate.project)
            claim = candidate.claim if is_news or len(candidate.changes) == 1 else None
            if claim and dossier and claim.is_in(dossier):
                self._change(id, dossier, claim.removed_from(dossier), {}, added=False)
            return self.candidate(id)

    def candidate(self, id: int) -> Candidate:
        if not (found := read_candidates(self._workspace, CanonicalCandidates.id == id)):
            advice = f"`{self._workspace.command} canonical list` has the ids"
            raise ScoutError(f"there is no candidate {id}; {advice}")
        return found[0]

    def _violations(
        self, claim: Claim, dossier: Dossier, evaluation_id: int | None
    ) -> list[Violation]:
        corrected = self._workspace.store.evaluations([evaluation_id] if evaluation_id else [])
        return self.check(claim, dossier, corrected[0].post if corrected else None)

    def check(self, claim: Claim, dossier: Dossier, post: Post | None) -> list[Violation]:
        evaluator = self._workspace.get(ADMISSIBILITY.kind, ADMISSIBILITY.name)
        return list(evaluator.check(claim, dossier, post))

    def _note_admissibility(
        self, id: int, position: Position, dossier: Dossier, violations: Sequence[Violation]
    ) -> None:
        reason = " ".join(each.message for each in violations)
        codes = sorted({each.reason_code for each in violations})
        verdict = {"passed": not codes, "actor": AUTOMATIC, "reason_codes": codes}
        self._note(id, ADMISSIBILITY.name, position, dossier, reason, **verdict)

    def _note(
        self, id: int, by: str, at: Position, dossier: Dossier | None, reason: str, **verdict: Any
    ) -> None:
        self._db.insert(
            CanonicalVerdicts,
            candidate_id=id,
            evaluator=by,
            dossier_revision=dossier.revision if dossier else "",
            declaration_version=at.declaration.version,
            at=self._workspace.now(),
            **{"reason_codes": [], **verdict},
        )
        self._db.update_many(CanonicalTexts, [{"candidate_id": id, "reason": reason}])

    def _add(
        self, id: int, claim: Claim, dossier: Dossier, how: str, motion_id: str | None = None
    ) -> None:
        source = f"{claim.source}; candidate {id}, {how} on {self._workspace.now():%Y-%m-%d}"
        changed = evolve(claim, source=source).added_to(dossier)
        # A phrasing has no `source` of its own, so a comment says where it came from.
        self._change(id, dossier, changed, {claim.text: source}, added=True, motion_id=motion_id)

    def _change(
        self, id: int, before: Dossier, after: Dossier, comments: Mapping[str, str], **row: Any
    ) -> None:
        after = evolve(after, version=next_version(before.version))
        self._db.insert(
            CanonicalChanges,
            candidate_id=id,
            revision_before=before.revision,
            revision=after.revision,
            version=after.version,
            at=self._workspace.now(),
            **row,
        )
        edit_dossier(
            self._workspace,
            before.project,
            lambda _: after,
            revision=before.revision,
            comments=comments,
        )

    def _withdraw(self, candidate: Candidate, position: Position) -> None:
        """Demote, if the motion that let this candidate in still stands."""
        if position.event and position.event.motion_id in [c.motion_id for c in candidate.changes]:
            reason = f"candidate {candidate.id} failed its review"
            rows = [f"canonical_candidates:{candidate.id}"]
            scope = position.scope
            motion = demote(
                self._workspace, TASK, reason=reason, scope=scope, actor=AUTOMATIC, source_rows=rows
            )
            log.warning("%s is demoted to %s: %s", position, motion.to_position, reason)


def _open_claim(candidate: Candidate) -> Claim:
    if not (candidate.is_open and candidate.claim):
        raise ScoutError(f"candidate {candidate.id} is {candidate.status}, and takes no verdict")
    return candidate.claim
