"""Labels each judged case. A correction outranks the judge, and the judge an annotator."""

from collections.abc import Sequence

from attrs import evolve

from .. import _kinds as kinds
from .._labels import label_fault
from .._records.evaluations import Assessment, Label, Status
from .._records.verdicts import Failed
from .._terminal import log
from .._workspace import Workspace
from .answers import answers


class Annotators:
    """Every installed annotator. One that fails is reported once, and holds up no post."""

    def __init__(self, workspace: Workspace) -> None:
        self._installed = {
            name: (
                str(workspace.find(kinds.ANNOTATOR, name).identity),
                workspace.get(kinds.ANNOTATOR, name),
            )
            for name in workspace.registry.names(kinds.ANNOTATOR)
        }
        self._reported: set[str] = set()

    def accepts(self, name: str, value: str) -> bool:
        """Whether a label is valid. Its annotator, if there is one, says which values are."""
        allowed = self._installed[name][1].values if name in self._installed else ()
        if fault := label_fault(value, allowed):
            self._report(name, f"{fault}.")
        return not fault

    def annotate(self, assessments: Sequence[Assessment]) -> list[Assessment]:
        labelled = list(assessments)
        for name, (identity, annotator) in self._installed.items():
            places = [
                place
                for place, each in enumerate(labelled)
                if each.status is not Status.FAILED and name not in each.case.labels
            ]
            values = answers(annotator.annotate, [labelled[place] for place in places])
            for place, value in zip(places, values, strict=True):
                if isinstance(value, Failed):
                    self._report(name, value.reason)
                elif value is None or self.accepts(name, value):
                    labelled[place] = with_label(labelled[place], Label(name, value, identity))
        return labelled

    def _report(self, name: str, reason: str) -> None:
        if name not in self._reported:
            self._reported.add(name)
            log.warning("some posts did not get the label %r: %s", name, reason)


def with_label(assessment: Assessment, label: Label) -> Assessment:
    case = assessment.case
    if label.value is not None:
        case = evolve(case, labels={label.name: label.value, **case.labels})
    return evolve(assessment, case=case, labels=(*assessment.labels, label))
