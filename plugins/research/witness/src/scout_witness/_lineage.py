"""Tracks one history through its steps. A run and `verify` share this, so they cannot disagree."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean

from ._chain import Mismatch
from ._declaration import Declaration, Manifest
from ._entries import Arm, Event, Input, Item, Read, Spent, Step, Transition
from ._hashing import canonical, digest


class Lineage:
    def __init__(self, declaration: Declaration, history: int) -> None:
        self.declaration = declaration
        self.history = history
        self.round = 0
        self.manifest: Manifest = dict(declaration.pins.seed)
        self.spent = Spent()
        self.stopped = ""
        self.scores: dict[int, dict[Arm, float]] = {}
        self.helped: dict[int, list[str]] = defaultdict(list)
        """This lists, for each round, the outside inputs that came in an internal role."""
        self.accepted_answers = Counter[str]()
        self._predecessor: Manifest = {}
        self._received: set[str] = set()
        self._asked: Sequence[Item] = ()

    @property
    def is_over(self) -> bool:
        return bool(self.stopped) or self.round == len(self.declaration.horizon.rounds)

    def arms(self) -> dict[Arm, Manifest]:
        """The states that are probed after the round under way, without their derived views."""
        declared, round = self.declaration, self.round + 1
        rules, own = declared.state, self.manifest
        arms: dict[Arm, Manifest] = {"house": own}
        if declared.is_checkpoint(round):
            product = {path: own[path] for path in own if rules.is_product(path)}
            bare = {path: own[path] for path in own if not rules.may_change(path)} | product
            seed = declared.pins.seed
            arms["withheld"] = bare
            if rules.replacement:
                arms["replaced"] = declared.pins.replacement | bare
            arms["seed"] = seed
            arms["carried"] = {path: seed[path] for path in seed if not rules.is_product(path)}
            arms["carried"] |= product
            if declared.horizon.era(round):
                arms["predecessor"] = self._predecessor
        return {arm: rules.sources(manifest) for arm, manifest in arms.items()}

    def overspent(self, more: Spent) -> str:
        total, budget = self.spent + more, self.declaration.budget
        for unit in ("calls", "seconds", "cost"):
            if round(getattr(total, unit), 9) > getattr(budget, unit):
                return f"it went over its budget ({unit}: {getattr(budget, unit):g})"
        return ""

    def note(self, event: Event) -> None:
        """Apply one event of the current round. Raise `Mismatch` if no run could have made it."""
        match event:
            case Input():
                self._input(event)
            case Read():
                self._read(event)
            case Transition():
                merged = self.manifest | event.changes
                self.manifest = {path: name for path, name in merged.items() if name}
                self._require(digest(self.manifest) == event.state, "a state has no predecessor")
                owned = event.by == "house" or self.round + 1 in self.helped
                self._require(owned, "an edit is not listed among the inputs")

    def close(self, step: Step) -> None:
        self._require(step.round == self.round + 1 and not self.is_over, "a step is out of turn")
        if not step.stopped:
            self._require(not self.overspent(step.spent), "it went on past its budget")
            probed = self.scores.get(step.round, {}).keys() - {"work"}
            self._require(probed == self.arms().keys(), "a probe is missing")
        else:
            self.scores.pop(step.round, None)
        self.round, self.stopped, self.spent = step.round, step.stopped, self.spent + step.spent
        if self.round % self.declaration.horizon.rounds_per_era == 0:
            self._predecessor = self.manifest

    def is_novel(self, probe: Item) -> bool:
        return not probe.verbatim and probe.sha256 not in self._received

    def _input(self, given: Input) -> None:
        classed, horizon = self.declaration.class_of(given.role), self.declaration.horizon
        self._require(given.classed == classed, f"an input is misclassed as {given.classed}")
        if given.what == "reported" and classed == "internal":
            self._help(f"the house reported an input in the role {given.role!r}")
        if given.what == "edit":
            self._help(f"another hand changed {', '.join(item.id for item in given.items)}")
        sizes = {"requests": horizon.requests_per_round, "probes": horizon.probes_per_round}
        if given.what in sizes:
            self._require(len(given.items) == sizes[given.what], f"{given.what} are missing")
            self._asked = given.items
        if given.what == "requests":
            self._received.update(item.sha256 for item in given.items)

    def _read(self, read: Read) -> None:
        scores = self.scores.setdefault(self.round + 1, {})
        due = self.arms().get("house" if read.arm == "work" else read.arm)
        self._require(read.state == digest(due), f"the {read.arm} arm read the wrong state")
        self._require(read.arm not in scores, f"the {read.arm} arm was tried twice")
        sizes = {len(self._asked), len(read.answers), len(read.accepted)}
        self._require(len(sizes) == 1, "answers are missing")
        groups: dict[str, list[bool]] = defaultdict(list)
        balanced = self.declaration.score == "balanced_accuracy"
        for item, answer, accepted in zip(self._asked, read.answers, read.accepted, strict=True):
            expected = canonical(item.expected)
            fair = item.expected is None or accepted == (canonical(answer) == expected)
            self._require(fair, "an answer is marked wrongly")
            if read.arm == "work":
                self.accepted_answers[canonical(answer)] += accepted
            if read.arm == "work" or self.is_novel(item):
                groups[expected if balanced else ""].append(accepted)
        self._require(bool(groups), "no probe was novel")
        scores[read.arm] = fmean(map(fmean, groups.values()))

    def _help(self, how: str) -> None:
        self.helped[self.round + 1].append(how)

    def _require(self, holds: bool, fault: str) -> None:
        if not holds:
            raise Mismatch(f"history {self.history}, round {self.round + 1}: {fault}")
