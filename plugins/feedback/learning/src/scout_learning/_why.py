"""The grades that mattered to a score. They are found by fitting again, and so are never stored."""

from collections.abc import Iterator
from textwrap import shorten
from typing import cast

from scout_core import Dossier, Evaluation, ScoutError, Section, Workspace, plural
from scout_embedding import LEARNER
from scout_grading.api import Selection, selection
from scout_rescore.internal import latest_rescore
from scout_store_sql.api import sql_store

_NAMED = 2
_LEAST_SHARE = 0.02


def sections(workspace: Workspace, evaluation: Evaluation) -> list[Section]:
    verdict = next((each for each in evaluation.verdicts if each.step == "relevance"), None)
    if evaluation.erased or not verdict or "embedding_sha256" not in verdict.pins:
        return []
    scan_id, dossier = evaluation.scan_id, evaluation.dossier
    if evaluation.score != verdict.score:  # A rescore has refreshed it.
        scan_id = latest_rescore(workspace) or scan_id
        dossier = sql_store(workspace).dossiers().get(evaluation.project, dossier)
    grades = selection(workspace, scan_id, evaluation.project)
    if not grades or not grades.count:
        return []
    lines = [("fitted to", f"{plural(grades.count, 'grade')}, in scan {scan_id}")]
    try:
        lines += _lines(workspace, evaluation, dossier, grades)
    except ScoutError as error:
        lines.append(("cannot be shown", str(error)))
    return [Section("Grades that mattered", lines)]


def _lines(
    workspace: Workspace, evaluation: Evaluation, dossier: Dossier, grades: Selection
) -> Iterator[tuple[str, str]]:
    from ._learner import GradeLearner

    scorer = cast(GradeLearner, workspace.get(LEARNER, "grades")).scorer(dossier, grades)
    if own := scorer.grade_of(evaluation.post):
        said = f"graded {_said(own.relevant)}; it has the same text, which settles it"
        yield f"evaluation {own.evaluation_id}", said
        return
    shares = scorer.influences(evaluation.post)
    total = sum(share for _, share in shares)
    yield "together", f"{total:+.2f} on the log odds"
    raising = [each for each in shares if each[1] >= _LEAST_SHARE][:_NAMED]
    lowering = [each for each in shares if each[1] <= -_LEAST_SHARE][:_NAMED]
    for example, share in raising + lowering if total > 0 else lowering + raising:
        text = shorten(example.post.text, 100, placeholder=" ...")
        said = f"{share:+.2f}, graded {_said(example.relevant)}: {text}"
        yield f"evaluation {example.evaluation_id}", said


def _said(relevant: bool) -> str:
    return "relevant" if relevant else "not relevant"
