"""Any sequence of operators' steps, against a model of the rules that fits on a page."""

from contextlib import contextmanager, nullcontext
from itertools import count

import pytest
from attrs import define
from hypothesis import seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from scout_core import Scan
from scout_core.testing import Sandbox
from scout_paa import api
from scout_paa.api import INBOUND, AutonomyError
from tests.plugins.autonomy.paa.world import (
    Writer,
    artifact,
    declaration_file,
    edit,
    judge_one,
    prepare,
)

EVENTS = {
    "proposed": ["motion_proposed"],
    "rejected": ["motion_proposed", "motion_rejected"],
    "executed": ["motion_proposed", "motion_approved", "position_changed"],
}
CAUSES = {"an operator", "edit", "rollback", "another model", "a failed review"}
RECENT = st.sampled_from([-1, -1, -1, 0])


@define
class Motion:
    id: str
    era: int
    model: str | None
    file: object
    status: str = "proposed"


def allowed_if(condition):
    return nullcontext() if condition else pytest.raises(AutonomyError)


class Rules(RuleBasedStateMachine):
    """One scan stays open throughout, as in `watch`. Operators use a connection of their own."""

    def __init__(self, root, reached):
        super().__init__()
        self.scout, self.reached = Sandbox(root), reached
        prepare(self.scout)
        self.writer = Writer(self.scout)
        self.desk, self.scan = self.scout.open(), Scan(self.scout.open())
        self.scan.begin()
        api.activate(self.desk, INBOUND)

        self.version, self.active, self.position = 2, True, "hitl"
        self.era = 0  # Every change of position or declaration begins another.
        self.last_model = self.granted_model = None
        self.motions, self.demotions = [], 0
        self.unreviewed = []  # Each with its era, if it surfaced by itself.

    def teardown(self):
        self.scout.close()

    def falls(self, cause):
        if self.position == "hotl":
            self.demotions += 1
            self.reached.add(cause)
        self.position, self.era = "hitl", self.era + 1

    @contextmanager
    def clock_set_back(self, days):
        self.scout.clock.advance(days=-days)
        yield
        self.scout.clock.advance(days=days)

    @initialize(promoted=st.booleans())
    def begin(self, promoted):
        """Most rules bite only at hotl, which few random histories would reach for long."""
        if promoted:
            self.propose_and_approve()
            self.draft("small", interrupted=False)

    @rule()
    def propose(self):
        evidence = artifact(self.desk)
        with allowed_if(self.position == "hitl"):
            made = api.propose(self.desk, INBOUND, "hotl", evidence, actor="ada")
            file = self.scout.root / made.evidence_ref
            self.motions.append(Motion(made.motion_id, self.era, self.last_model, file))

    @precondition(lambda self: self.motions)
    @rule(which=RECENT, flaw=st.sampled_from([None, None, "same operator", "tampered"]))
    def approve(self, which, flaw):
        motion = self.motions[which]
        intact = motion.file.read_bytes()
        motion.file.write_bytes(intact + b" " * (flaw == "tampered"))
        carries = motion.status == "proposed" and motion.era == self.era and not flaw
        with allowed_if(carries or motion.status == "executed"):
            actor = "ada" if flaw == "same operator" else "grace"
            api.approve(self.desk, motion.id, reason="Earned.", actor=actor)
        motion.file.write_bytes(intact)
        if carries:
            motion.status, self.granted_model = "executed", motion.model
            self.position, self.era = "hotl", self.era + 1

    @precondition(lambda self: self.position == "hitl")
    @rule()
    def propose_and_approve(self):
        self.propose()
        self.approve(-1, None)

    @precondition(lambda self: self.motions)
    @rule(which=RECENT)
    def reject(self, which):
        motion = self.motions[which]
        with allowed_if(motion.status != "executed"):
            api.reject(self.desk, motion.id, reason="Too soon.")
            motion.status = "rejected"

    @rule(days=st.sampled_from([0, 30]))
    def demote(self, days):
        with self.clock_set_back(days), allowed_if(self.position == "hotl"):
            api.demote(self.desk, INBOUND, reason="A doubt.")
            self.falls("an operator")

    @rule(how=st.sampled_from(["edit", "rollback", "new version"]))
    def change_the_declaration(self, how):
        file = declaration_file(self.scout, self.version)
        if how == "new version":
            (api.deactivate if self.active else api.activate)(self.desk, INBOUND)
            self.version, self.active, self.position = self.version + 1, not self.active, "hitl"
        elif how == "edit":
            edit(file, description=f"As of era {self.era}.")
        else:
            file.unlink()
            self.scout.run("paa", "restore")
        self.falls(how)

    @rule(model=st.sampled_from(["small", "small", "large"]), interrupted=st.booleans())
    def draft(self, model, interrupted):
        self.writer.pins["model"] = self.last_model = model
        self.writer.meanwhile = (lambda: self.demote(0)) if interrupted else lambda: None
        evaluation = judge_one(self.scan)
        if self.active and self.position == "hotl":
            self.granted_model = self.granted_model or model
            if model != self.granted_model:
                self.falls("another model")
        waits = self.active and self.position == "hitl"
        assert evaluation.status == ("pending" if waits else "surfaced")
        if self.active:
            self.unreviewed.append((evaluation.id, None if waits else self.era))

    @precondition(lambda self: self.unreviewed)
    @rule(which=RECENT, passed=st.booleans(), days=st.sampled_from([0, 30]))
    def review(self, which, passed, days):
        id, era = self.unreviewed.pop(which)
        with self.clock_set_back(days):
            (api.approve_draft if passed else api.decline_draft)(self.desk, id)
        assert self.desk.store.evaluations([id])[0].status == ("surfaced" if passed else "declined")
        if era == self.era and not passed:
            self.falls("a failed review")

    @invariant()
    def the_position_is_the_models_and_every_motion_is_whole(self):
        found = api.position(self.desk, INBOUND)
        assert (found.declaration.version, found.enforced) == (self.version, self.active)
        assert (found.current, found.problem) == (self.position, "")
        events = {}
        for each in api.events(self.desk):
            events.setdefault(each.motion_id, []).append(each.event)
        for motion in self.motions:
            assert events.pop(motion.id) == EVENTS[motion.status]
        assert list(events.values()) == [EVENTS["executed"]] * self.demotions
        self.scout.clock.advance(minutes=1)


@pytest.mark.slow
def test_every_history_keeps_the_rules(tmp_path):
    reached, folders = set(), (tmp_path / str(number) for number in count())
    limits = settings(max_examples=20, stateful_step_count=30)
    # What one seed draws varies with the modules loaded, so go on until every cause was met.
    for number in range(10):
        machine = seed(number)(lambda: Rules(next(folders), reached))
        run_state_machine_as_test(machine, settings=limits)
        if reached == CAUSES:
            break
    assert reached == CAUSES
