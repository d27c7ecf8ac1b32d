"""From histories to verdicts: a pure function of the declaration and the ledger.

An obligation is supported only if every one of its bounds clears its mark. So it is wrongly
supported no more often than one bound errs, and the bounds need no correction for their number.
"""

from collections.abc import Iterator, Sequence
from statistics import median
from typing import Literal

from attrs import frozen

from ._bounds import chance_bounds, median_bounds
from ._declaration import Declaration
from ._entries import Arm
from ._lineage import Lineage

OBLIGATIONS = {
    "holding": "Holding and application",
    "initial_acquisition": "Initial acquisition",
    "successor_acquisition": "Successor acquisition",
    "continuation": "Automated continuation",
}
_ERAS = {"holding": 0, "initial_acquisition": 0, "successor_acquisition": 1}
"""This gives the era at whose deadline each obligation is first due."""
_WORST = -1.0
_DIGITS = 9


@frozen
class Finding:
    name: str
    estimate: float | None
    lower: float
    upper: float
    must_exceed: float
    met: bool
    successes: int
    histories: int


@frozen
class Verdict:
    status: Literal["supported", "not_supported", "not_tested"]
    reasons: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()


@frozen
class _Prediction:
    name: str
    control: Arm | None
    margin: float

    def value(self, lineage: Lineage, at: int) -> float:
        """Return a history's value. One that stopped or was helped counts as the worst possible."""
        if at not in lineage.scores or any(helped <= at for helped in lineage.helped):
            return _WORST if self.control else 0.0
        scores = lineage.scores[at]
        return round(scores["house"] - (scores[self.control] if self.control else 0), _DIGITS)


def _predictions(declared: Declaration) -> dict[str, list[_Prediction]]:
    given, found = declared.predictions, {}
    if (drop := given.holding_drop) is not None:
        found["holding"] = [_Prediction("drop with the state withheld", "withheld", drop)]
        if declared.state.replacement:
            found["holding"].append(_Prediction("drop with the state replaced", "replaced", drop))
    if (gain := given.acquisition_gain) is not None:
        found["initial_acquisition"] = [
            _Prediction("gain over the seed", "seed", gain),
            _Prediction("gain over carrying answers forward", "carried", gain),
        ]
    if given.successor_gain is not None and given.successor_score is not None:
        found["successor_acquisition"] = [
            _Prediction("gain over the predecessor", "predecessor", given.successor_gain),
            _Prediction("score of the successor", None, given.successor_score),
            _Prediction("drop with the successor withheld", "withheld", drop or 0),
        ]
    return found


def untested(reason: str) -> dict[str, Verdict]:
    return dict.fromkeys(OBLIGATIONS, Verdict("not_tested", (reason,)))


def judge(declared: Declaration, lineages: Sequence[Lineage]) -> dict[str, Verdict]:
    """Judge a finished run. The bounds hold only for the number of histories declared
    beforehand."""
    verdicts, predictions = untested("no prediction was declared"), _predictions(declared)
    for obligation, own in predictions.items():
        if _ERAS[obligation] >= declared.horizon.eras:
            verdicts[obligation] = Verdict("not_tested", ("the horizon holds no change",))
            continue
        at = declared.deadline(_ERAS[obligation])
        findings = [_effect(declared, each, lineages, at) for each in own]
        hits = [_meets(lineage, own, at) for lineage in lineages]
        needed = declared.thresholds.hitting_probability
        findings.append(_chance(declared, "chance of all this within budget", hits, needed))
        verdicts[obligation] = _verdict(findings, [])
    verdicts["continuation"] = _continuation(declared, lineages, verdicts)
    return verdicts


def _continuation(
    declared: Declaration, lineages: Sequence[Lineage], verdicts: dict[str, Verdict]
) -> Verdict:
    if any(verdicts[obligation].status == "not_tested" for obligation in _ERAS):
        return Verdict("not_tested", ("it needs the other three to be tested",))
    if declared.horizon.rounds[-1] == declared.deadline(1):
        return Verdict("not_tested", ("the horizon ends as soon as a successor is due",))
    predictions, needed = _predictions(declared), declared.thresholds
    first = [(predictions[name], declared.deadline(era)) for name, era in _ERAS.items()]
    every = [
        (own, at)
        for own, due in first
        for at in declared.horizon.rounds
        if at >= due and declared.is_checkpoint(at)
    ]
    hits = [all(_meets(lineage, *check) for check in first) for lineage in lineages]
    lasted = [
        all(_meets(lineage, *check) for check in every)
        for lineage, hit in zip(lineages, hits, strict=True)
        if hit
    ]
    findings = [
        _chance(declared, "hitting probability", hits, needed.hitting_probability),
        _chance(declared, "continuation reliability", lasted, needed.continuation_reliability),
    ]
    return _verdict(findings, list(_bars(lineages, verdicts)))


def _bars(lineages: Sequence[Lineage], verdicts: dict[str, Verdict]) -> Iterator[str]:
    if helped := sum(bool(lineage.helped) for lineage in lineages):
        yield f"someone took an internal role in {helped} of {len(lineages)} histories"
    for obligation in _ERAS:
        if verdicts[obligation].status != "supported":
            yield f"{OBLIGATIONS[obligation].lower()} is not supported"


def _meets(lineage: Lineage, predictions: Sequence[_Prediction], at: int) -> bool:
    return all(each.value(lineage, at) > each.margin for each in predictions)


def _effect(
    declared: Declaration, prediction: _Prediction, lineages: Sequence[Lineage], at: int
) -> Finding:
    values, margin = [prediction.value(lineage, at) for lineage in lineages], prediction.margin
    lower, upper = median_bounds(values, declared.significance)
    middle, above = round(median(values), _DIGITS), sum(value > margin for value in values)
    return Finding(
        prediction.name, middle, lower, upper, margin, lower > margin, above, len(values)
    )


def _chance(declared: Declaration, name: str, trials: Sequence[bool], needed: float) -> Finding:
    count, successes = len(trials), sum(trials)
    bounds = chance_bounds(successes, count, declared.significance)
    lower, upper = (round(bound, _DIGITS) for bound in bounds)
    share = round(successes / count, _DIGITS) if count else None
    return Finding(name, share, lower, upper, needed, lower > needed, successes, count)


def _verdict(findings: Sequence[Finding], bars: Sequence[str]) -> Verdict:
    short = [
        f"{each.name}: the lower bound, {each.lower:.3f}, is not above {each.must_exceed:g}"
        for each in findings
        if not each.met
    ]
    reasons = (*bars, *short)
    return Verdict("not_supported" if reasons else "supported", reasons, tuple(findings))
