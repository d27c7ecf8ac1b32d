"""Labels on evaluations: what gives them, which are valid, and how an operator corrects one."""

from collections.abc import Sequence
from typing import Protocol

from . import _kinds as kinds
from ._errors import ConfigError, ScoutError
from ._records.evaluations import Assessment, Evaluation
from ._store import LabelStore
from ._workspace import Workspace

_LONGEST_VALUE = 100


class Annotator(Protocol):
    """Gives one label to each judged case, relevant or not, before anything is drafted."""

    @property
    def values(self) -> Sequence[str]:
        """The values that the label can have. If this is empty, it can be any short text."""

    def annotate(self, assessments: Sequence[Assessment]) -> Sequence[str | None]:
        """A value for each, in order, or None for no label. It must not depend on the batch.

        A case is left out if the judge or an operator has already given it this label. A
        `ScoutError` stops the scan. Any other exception leaves only its own case unlabelled.
        """


def label_fault(value: object, allowed: Sequence[str]) -> str:
    """What is wrong with a label's value, if anything. With none `allowed`, any short text is."""
    if allowed:
        return "" if value in allowed else f"{value!r:.60} is not one of {', '.join(allowed)}"
    if isinstance(value, str) and 0 < len(value) <= _LONGEST_VALUE:
        return ""
    return f"{value!r:.60} is not a text of 1 to {_LONGEST_VALUE} characters"


def correct_label(
    workspace: Workspace, evaluation_id: int, name: str, value: str | None
) -> Evaluation:
    """Set a label for an evaluation's post and project, and return the evaluation as it now reads.

    No scan or `rescore` overwrites a correction. A value of None takes it back. A correction is
    not a grade: it appends no evaluation, and counts neither for nor against autonomy.
    """
    name = workspace.find(kinds.ANNOTATOR, name).name
    allowed = workspace.get(kinds.ANNOTATOR, name).values
    if value is not None and (fault := label_fault(value, allowed)):
        raise ConfigError(f"{name}: {fault}")
    if not isinstance(store := workspace.store, LabelStore):
        raise ConfigError("scout.yaml: store: this store keeps no labels")
    with workspace.store.transaction():
        evaluation = workspace.evaluation(evaluation_id)
        if evaluation.erased:
            raise ScoutError(f"the post of evaluation {evaluation_id} was erased")
        store.correct_label(evaluation, name, value, workspace.now())
        return workspace.evaluation(evaluation_id)
