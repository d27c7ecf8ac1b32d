"""A few days of scanning and grading, and a judge that tells what it was allowed to know."""

from scout_core import Component, Judgment, Profile, kinds
from scout_core.testing import Plugin
from scout_grading.api import all_grades, labels, selection
from tests.plugins.feedback.grading.world import Pupil, give, ids, post

_PROFILE = Profile(
    property="relevance",
    target="input",
    technique="deterministic",
    evaluation_basis="invariant:words",
    epistemic_status="proxy",
    version="1",
    authority="blocking",
)


class Student(Plugin, Pupil):
    """The judge `student` keeps a post unless its last word ended one graded not relevant."""

    def __init__(self, **limits):
        Plugin.__init__(self, Component(kinds.JUDGE, "student", "1", self._in, profile=_PROFILE))
        Pupil.__init__(self, **limits)
        self.knew, self.could_read, self.dossiers = {}, {}, {}

    def _in(self, workspace):
        self._workspace = workspace
        return self

    def judge(self, cases):
        return [self._judge(case) for case in cases]

    def _judge(self, case):
        workspace, id = self._workspace, case.post.id
        known = labels(workspace, selection(workspace, case.scan_id, case.dossier.project, "pupil"))
        self.knew[id] = {each.post.id: each.relevant for each in known}
        self.could_read[id] = len(all_grades(workspace))
        self.dossiers[id] = case.dossier
        noise = {each.post.text.split()[-1] for each in known if not each.relevant}
        relevant = case.post.text.split()[-1] not in noise
        return Judgment(0.9 if relevant else 0.1, relevant)


def scan(scout, **texts):
    scout.clock.advance(days=1)
    scout.scan(*(post(id, text) for id, text in texts.items()))
    scout.clock.advance(hours=1)
    return ids(scout)


def grade(scout, **relevant):
    give(scout, *({"post_id": id, "relevant": value} for id, value in relevant.items()))
    scout.clock.advance(hours=1)


def replayed(scout, *options, status=0):
    [summary] = scout.rows("feedback", "replay", *options, status=status)
    return summary
