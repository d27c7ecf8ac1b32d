"""Grades at the terminal: shows a post, reads a key, and saves the grade."""

from typing import Any, cast

import click

from scout_core import Evaluation, ScoutError, Status, Workspace, log, say, say_field

from .. import Hooks
from .._contract import causal_form
from .._explain import summary
from .._phrasings import offered_phrasing
from .._queue import Queued
from .._reading import grades_of
from .._records import Graded
from .._settings import learning_notice
from .._submissions import DECLINED, GradeConflict, InvalidGrades, Submission
from .._writer import state_manager
from .form import ask_cause, ask_dimensions, read_key, read_line, show_keys
from .history import show_phrasing

_REASONS = {
    "regrade": "to grade again",
    "best": "among the best",
    "uncertain": "a close call",
    "random": "drawn at random",
    "draft": "an ungraded draft",
}


class GradingSession:
    def __init__(self, workspace: Workspace, grader: str | None) -> None:
        self._workspace = workspace
        self._grader = grader
        self._writer = state_manager(workspace)
        self._noticed: set[str] = set()
        self.saved: list[tuple[Queued, Graded]] = []
        self.skipped: set[int] = set()

    def grade(self, item: Queued) -> None:
        """Ask until the post is graded or skipped. Raises `EOFError` when the operator quits."""
        waiting = [item]
        while waiting:
            evaluation = waiting[-1].evaluation
            seen = grades_of(self._workspace, [evaluation.id]).get(evaluation.id)
            self._show(waiting[-1], seen)
            keys = _keys(evaluation) | ({"u": "undo"} if self.saved else {}) | {"q": "quit"}
            show_keys(keys)
            match key := read_key(keys):
                case "q":
                    raise EOFError
                case "s":
                    self.skipped.add(waiting.pop().evaluation.id)
                case "u":
                    waiting.append(self._undo())
                case _:
                    grade = _ask(key, evaluation)
                    if grade is not None and self._save(waiting[-1], key != "n", grade, seen):
                        waiting.pop()

    def _show(self, item: Queued, seen: Graded | None) -> None:
        evaluation, post = item.evaluation, item.evaluation.post
        heading = [f"#{evaluation.id}", evaluation.project, evaluation.status.replace("_", " ")]
        heading += [f"score {evaluation.score:.2f}", _REASONS.get(item.reason, "")]
        click.secho("\n" + " · ".join(filter(None, heading)), bold=True)
        platform = self._workspace.platform(post.platform)
        label = "draft" if evaluation.status.passed_gates else "unusable"
        for name, text in (
            ("by", f"{post.author} on {post.platform}"),
            ("link", post.url),
            ("parent", post.parent_text),
            ("post", post.text),
            ("credit", platform.attribution(post)),
            (label, evaluation.draft.render(evaluation.dossier) if evaluation.draft else ""),
            ("no draft", evaluation.why_no_draft),
            ("warning", platform.reply_warning),
            ("graded", summary(seen) if seen and not seen.needs_regrade else ""),
        ):
            # A draft is shown whole, since a grade speaks for all of it.
            say_field(name, text, whole=name == "draft")
        hooks = cast(Hooks, self._workspace.hooks)
        for warning in hooks.scout_grade_warning(workspace=self._workspace, evaluation=evaluation):
            say_field("warning", warning, whole=True)

    def _save(
        self, item: Queued, relevant: bool, grade: dict[str, Any], seen: Graded | None
    ) -> bool:
        evaluation = item.evaluation
        revision = seen.revision if seen else 0
        submission = Submission(evaluation.id, grade, relevant, revision, item.drawn)
        try:
            graded = self._writer.save(submission, source="cli", grader=self._grader)
        except (GradeConflict, InvalidGrades) as refusal:
            log.warning("%s", refusal)
            return False
        if graded.revision == revision:
            say(f"Unchanged: {summary(graded)}")
        else:
            self.saved.append((item, graded))
            say(f"Saved: {summary(graded)}")
        correction = grade.get("edited_text")
        if offer := correction and offered_phrasing(evaluation, correction, evaluation.dossier):
            show_phrasing(offer)
        notice = learning_notice(self._workspace, evaluation.post.platform)
        if notice and notice not in self._noticed:
            self._noticed.add(notice)
            log.info("%s", notice)
        return True

    def _undo(self) -> Queued:
        item, graded = self.saved.pop()
        current = grades_of(self._workspace, [item.evaluation.id])[item.evaluation.id]
        try:
            # An undo adds a revision too, so a higher revision need not be someone else's.
            ours = current.row["sequence"] == graded.row["sequence"]
            self._writer.undo(
                item.evaluation.id,
                source="cli",
                grader=self._grader,
                expected_revision=(current if ours else graded).revision,
            )
            say("Undone.")
        except ScoutError as refusal:
            log.warning("%s", refusal)
        return item


def _keys(evaluation: Evaluation) -> dict[str, str]:
    keys = {"y": "relevant", "n": "not relevant"}
    if evaluation.usable_draft:
        keys |= {"a": "accept draft", "f": "fail draft"}
    elif evaluation.status is Status.DECLINED:
        keys |= {"a": "rightly declined", "f": "say what was wrong"}
    elif evaluation.relevant:
        keys |= {"a": "rightly no reply", "f": "wrongly no reply"}
    if evaluation.draft and evaluation.draft.posture != "abstain":
        keys["e"] = "edit"
    return keys | {"s": "skip"}


def _ask(key: str, evaluation: Evaluation) -> dict[str, Any] | None:
    """Return the grade's fields other than relevance, or None if the operator went back."""
    draft = evaluation.draft
    posture = draft.posture if draft else None
    if key == "a" and evaluation.status is Status.DECLINED:
        return dict(DECLINED)
    if key == "a" or (key == "n" and not evaluation.relevant):
        return {"action_judgment": "accept"}
    if key == "y" and evaluation.relevant:
        return {}
    if key == "e" and draft:
        drafted = " ".join(draft.render(evaluation.dossier).split())
        correction = read_line("Reply:", required=False, start=drafted)
        if correction in ("", drafted) or (dimensions := ask_dimensions("wording")) is None:
            return None
        wording = [each for each in causal_form() if each.name == "wording"]
        return ask_cause(dimensions or wording, posture, correction)
    if (dimensions := ask_dimensions("" if key == "f" else "save with no cause")) is None:
        return None
    return ask_cause(dimensions, posture) if dimensions else {}
