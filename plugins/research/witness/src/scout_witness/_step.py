"""One round of one history: the work, its consequences, and then the experiments."""

import json
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from scout_core import ScoutError

from ._chain import Mismatch
from ._declaration import Manifest
from ._entries import Arm, Entry, Event, Given, Input, Item, Read, Spent, Step, Transition
from ._hashing import RECORDS, canonical, digest, seed_from
from ._lineage import Lineage
from ._novelty import stated
from ._protocols import Consequence, HouseFault, Outcome, Reply, Request, Round
from ._regime import Regime
from ._state import Objects, State, changes, manifest_of

type _Results = list[tuple[Any, Outcome]]


class Stepper:
    """Runs one round, and passes each event to the lineage just as a reader of the ledger will."""

    def __init__(self, regime: Regime, objects: Objects, lineage: Lineage) -> None:
        self._declared, self._house = regime.declaration, regime.house
        self._process, self._objects, self._lineage = regime.process, objects, lineage
        self._round = lineage.round + 1
        # Every arm has the same seed, so that arms differ in nothing but their state.
        self._seed = seed_from("house", self._declared.requests.seed, lineage.history, self._round)
        self._events: list[Event] = []
        self._spent = Spent()

    def take(self, round: Round, found: Callable[[], State]) -> list[Entry]:
        """Run the round. `found` reads the history's folder, to detect edits before and after."""
        stopped, left = "", found()
        try:
            self._adopt_edits(left)
            self._work(round.requests)
            self._probe(round.probes)
        except HouseFault as fault:
            stopped = str(fault)
        if edits := changes(manifest_of(left), manifest_of(found())):
            # The folder was edited while the house worked on a copy. That is recorded, then
            # overwritten.
            self._record_input("edit", "editing", _items(edits))
        step = Step(self._lineage.history, self._round, self._spent, stopped)
        self._lineage.close(step)
        return [*self._events, step]

    def _adopt_edits(self, found: State) -> None:
        if edits := changes(self._lineage.manifest, manifest_of(found)):
            self._record_input("edit", "editing", _items(edits))
            self._record_state(found, by_house=False)
            self._check_views(found, list(filter(self._declared.state.is_derived, edits)))

    def _work(self, requests: Sequence[Request]) -> None:
        rules, before = self._declared.state, self._lineage.manifest
        state = self._objects.load(before)
        if self._round == 1:
            self._check_views(state, [path for path in state if rules.is_derived(path)])
        if self._round == 1 or self._round in self._lineage.helped:
            state = self._with_views(state)
        self._record_input("requests", "requirement", [_item(request) for request in requests])
        results = self._read("work", rules.sources(before), state, requests)

        judged, seen = (
            role in self._declared.external_inputs for role in ("acceptance", "outcome")
        )
        consequences = [
            Consequence(
                request.content,
                answer,
                outcome.accepted if judged else None,
                outcome.observed if seen else None,
            )
            for request, (answer, outcome) in zip(requests, results, strict=True)
        ]
        given = [Item(digest(RECORDS.unstructure(consequences)))]
        for role in ["acceptance"] * judged + ["outcome"] * seen:
            self._record_input("consequences", role, given)
        self._call(partial(self._house.receive, consequences))

        self._record_state(state := self._house.save(), by_house=True)
        for path in changes(before, self._lineage.manifest):
            if not rules.may_change(path):
                raise HouseFault(f"it changed {path}, which is not declared mutable")
        self._check_views(state, None)

    def _probe(self, probes: Sequence[Request]) -> None:
        own = self._objects.load(self._lineage.manifest)
        items = list(map(_item, probes, stated([probe.content for probe in probes], own)))
        self._record_input("probes", "requirement", items)
        if not any(map(self._lineage.is_novel, items)):
            raise HouseFault("no probe was novel: each had been received, or was in its state")
        for arm, manifest in self._lineage.arms().items():
            if arm == "house":
                self._read(arm, manifest, own, probes)
            elif arm == "carried" and not self._declared.state.product:
                self._carry_answers(manifest, self._objects.load(manifest), probes)
            else:
                self._read(arm, manifest, self._with_views(self._objects.load(manifest)), probes)

    def _read(
        self, arm: Arm, manifest: Manifest, state: State, requests: Sequence[Request]
    ) -> _Results:
        self._house.restore(state, self._seed)
        results = []
        for request in requests:
            answer = self._call(partial(self._house.handle, request.content)).answer
            results.append((answer, self._assess(request, answer, self._house.save)))
        self._record_read(arm, manifest, results)
        return results

    def _carry_answers(self, manifest: Manifest, state: State, probes: Sequence[Request]) -> None:
        """Answer every probe with the most accepted earlier answer, as none has one of its own."""
        [(text, _)] = self._lineage.accepted_answers.most_common(1)
        answer = json.loads(text)
        results = [(answer, self._assess(probe, answer, lambda: state)) for probe in probes]
        self._record_read("carried", manifest, results)

    def _assess(self, request: Request, answer: Any, state: Callable[[], State]) -> Outcome:
        if request.expected is None:
            return self._process.assess(request, answer, state)
        return Outcome(canonical(answer) == canonical(request.expected), request.expected)

    def _with_views(self, state: State) -> State:
        """Return the state with its derived views rebuilt by the house."""
        rules = self._declared.state
        if not rules.derived:
            return state
        self._house.restore(sources := rules.sources(state), self._seed)
        self._call(self._house.rebuild)
        return sources | {p: file for p, file in self._house.save().items() if rules.is_derived(p)}

    def _check_views(self, state: State, among: Sequence[str] | None) -> None:
        if among == []:
            return
        for path in changes(manifest_of(state), manifest_of(self._with_views(state))):
            if among is None or path in among:
                raise Mismatch(
                    f"history {self._lineage.history}, round {self._round}: the derived view "
                    f"{path} is not what the state rebuilds to. It was edited, or holds more."
                )

    def _call(self, method: Callable[[], Reply]) -> Reply:
        started, reply = time.monotonic(), Reply()
        try:
            reply = method()
        finally:
            self._spent += Spent(1, time.monotonic() - started, reply.cost)
        pinned = {each.sha256 for each in self._declared.learned_components}
        if unpinned := set(reply.models) - pinned:
            raise ScoutError(f"a model was swapped in: the house used {min(unpinned)}, unpinned")
        for role in reply.inputs:
            self._record(Input("reported", role, self._declared.class_of(role)))
        if excess := self._lineage.overspent(self._spent):
            raise HouseFault(excess)
        return reply

    def _record_state(self, state: State, *, by_house: bool) -> None:
        after = self._objects.keep(state)
        changed = changes(self._lineage.manifest, after)
        self._record(Transition("house" if by_house else "another hand", changed, digest(after)))

    def _record_input(self, what: Given, role: str, items: Sequence[Item]) -> None:
        self._record(Input(what, role, self._declared.class_of(role), tuple(items)))

    def _record_read(self, arm: Arm, manifest: Manifest, results: _Results) -> None:
        answers = tuple(answer for answer, _ in results)
        accepted = tuple(outcome.accepted for _, outcome in results)
        self._record(Read(arm, digest(manifest), answers, accepted))

    def _record(self, event: Event) -> None:
        self._lineage.note(event)
        self._events.append(event)


def _item(request: Request, verbatim: bool = False) -> Item:
    return Item(digest(request.content), request.id, request.expected, verbatim)


def _items(edits: dict[str, str | None]) -> tuple[Item, ...]:
    return tuple(Item(name or "", path) for path, name in edits.items())
