"""Finds out what a rescore would make of a dossier that has not been saved. Nothing is recorded."""

from itertools import batched
from pathlib import Path

from attrs import frozen

from scout_core import Case, Dossier, Purpose, Scan, Status, Workspace
from scout_store_sql.api import latest_outcomes, latest_scan, sql_store

from ._rescoring import RECENT

_MOST_POSTS = 10_000
_MOST_PAID_FOR = 200


@frozen
class Previewed:
    evaluation_id: int
    candidate_id: int
    case: Case
    """The post, with its hits under the changed dossier."""
    was_relevant: bool
    relevant: bool


def may_cost_money(workspace: Workspace) -> bool:
    """Whether judging or drafting again may call a language model."""
    return getattr(workspace.config, "model", None) is not None


def preview_rescore(workspace: Workspace, changed: Dossier) -> tuple[list[Previewed], int]:
    """The judge's verdict on the latest posts, newest first, and how many a rescore would judge.

    A post that the judge could not decide on is left out.
    """
    store, project = sql_store(workspace), changed.project
    outcomes = latest_outcomes(store, [project], workspace.now() - RECENT)
    before = {id: (last, was) for id, (last, was) in reversed(outcomes.items()) if last}
    ids = list(before)[: _MOST_PAID_FOR if may_cost_money(workspace) else _MOST_POSTS]
    is_edited, found = changed != workspace.dossier(project), []
    with _WithDossier(workspace, changed) as trial:
        scan = Scan(trial)
        # The judge learns from the grades that the latest scan pinned.
        scan.id = max(latest_scan(store, purpose) or 0 for purpose in Purpose)
        for some in batched(ids, 500):
            candidates = store.candidates(some)
            cases = scan.cases(candidates)
            judged = scan.decide_relevance(cases if is_edited else [])
            now = {each.case.post_key: each.status for each in judged}
            for candidate, case in zip(candidates, cases, strict=True):
                last, was = before[candidate.id]
                status = now.get(candidate.post_key, Status.FAILED)
                if status is not Status.FAILED or not is_edited:
                    relevant = status.relevant if is_edited else was
                    found.append(Previewed(last, candidate.id, case, was, relevant))
    return found, len(before)


class _WithDossier(Workspace):
    """A workspace whose only dossier is this one."""

    def __init__(self, original: Workspace, dossier: Dossier) -> None:
        super().__init__(original.root, registry=original.registry, clock=original.now)
        self.config, self._dossier = original.config, dossier

    def dossier_files(self) -> dict[Path, Dossier]:
        return {Path(): self._dossier}
