"""The replay summary, version 2. It is a pure function of the runs, and holds no post's text."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

import numpy as np
from attrs import asdict

from scout_compare.api import Outcome, measure, paired_bootstrap
from scout_core import ScoutError, Workspace, canonical_json, sha256

from ._costs import Catalog, cost
from ._runs import NOT_RUN, Attempt, Pair, Run, read_run

RESAMPLES = 10_000
FEWEST_PAIRS = 5
"""With fewer pairs, even differences that all agree in sign arise by chance one time in eight."""

_DIGITS = 6
_CELLS = 1_000_000  # Resamples are drawn in blocks of this many values, to bound memory.

type Json = dict[str, Any]


def summary(workspace: Workspace, run_ids: Sequence[int], catalog: Catalog | None = None) -> Json:
    """Compare each run with the baseline, which is what Scout made of the same posts at the
    time."""
    runs = [read_run(workspace, id) for id in dict.fromkeys(run_ids)]
    first, catalog = runs[0], catalog or {}
    if other := next((run for run in runs if run.plan_sha256 != first.plan_sha256), None):
        raise ScoutError(
            f"replays {first.id} and {other.id} differ in their posts or grades, so they cannot be "
            "ranked together. Report on each alone, or replay both again."
        )
    uses = Counter(run.variant for run in runs)
    named = {r.variant if uses[r.variant] == 1 else f"{r.variant} ({r.id})": r for r in runs}
    corrected = sum(each.baseline.distance is not None for each in first.pairs)
    spent = cost((c for run in runs for p in run.pairs for c in p.candidate.charges), catalog)
    return {
        "version": 2,
        "experiment_run_ids": [run.id for run in runs],
        "plan_sha256": first.plan_sha256,
        "correction_coverage": {"cases": len(first.pairs), "corrected": corrected},
        "cost": {key: spent[key] for key in ("actual_usd", "estimated_usd")},
        "exclusions": dict(first.exclusions),
        "interval_method": "paired_bootstrap_percentile",
        "interval_resamples": RESAMPLES,
        "interval_version": 1,
        "segments": _segments(named, catalog),
        "runs": [_run(name, run, catalog) for name, run in named.items()],
    }


def _run(name: str, run: Run, catalog: Catalog) -> Json:
    tried = [each for each in run.pairs if each.candidate.status != NOT_RUN]
    return {
        "experiment_run_id": run.id,
        "variant_name": name,
        "statuses": dict(sorted(Counter(each.candidate.status for each in run.pairs).items())),
        "relevance": _relevance([each for each in tried if each.candidate.relevant is not None]),
        "costs": {
            "baseline": cost((c for each in tried for c in each.baseline.charges), catalog),
            "candidate": cost((c for each in run.pairs for c in each.candidate.charges), catalog),
        },
    }


def _relevance(pairs: Sequence[Pair]) -> Json:
    def outcome(pair: Pair, attempt: Attempt) -> Outcome:
        return Outcome(pair.relevant, bool(attempt.relevant), attempt.score, pair.project)

    before = [outcome(each, each.baseline) for each in pairs]
    after = [outcome(each, each.candidate) for each in pairs]
    baseline, candidate = asdict(measure(before)), asdict(measure(after))
    available = len(pairs) >= FEWEST_PAIRS
    changed = [each for each in pairs if each.baseline.relevant != each.candidate.relevant]
    return {
        "cases": len(pairs),
        "interval_available": available,
        "metrics": {
            name: _rounded(
                baseline=baseline[name],
                candidate=candidate[name],
                delta=interval.difference,
                ci_lower=interval.low if available else None,
                ci_upper=interval.high if available else None,
            )
            for name, interval in paired_bootstrap(before, after).items()
        },
        "fixed": [p.evaluation_id for p in changed if p.candidate.relevant == p.relevant],
        "broken": [p.evaluation_id for p in changed if p.candidate.relevant != p.relevant],
    }


def _segments(runs: Mapping[str, Run], catalog: Catalog) -> list[Json]:
    """Group corrected drafts by their drafter, since a gain over one says nothing of another."""
    groups: dict[tuple[str, str], dict[str, list[Pair]]] = defaultdict(lambda: defaultdict(list))
    for name, run in runs.items():
        for pair in (each for each in run.pairs if each.baseline.distance is not None):
            groups[pair.baseline.drafter, pair.baseline.prompt_sha256 or ""][name].append(pair)
    segments = []
    for (model, prompt), pairs in sorted(groups.items()):
        key = f"{model}/{prompt[:12]}" if prompt else model
        variants = [
            _variant(name, some, _seed(runs[name].plan_sha256, key)) for name, some in pairs.items()
        ]
        scored = (each for each in variants if each["mean_delta"] is not None)
        ranked = sorted(scored, key=lambda each: each["mean_delta"])
        segments.append(
            {
                "segment_key": key,
                "baseline_model": model,
                "baseline_prompt_sha256": prompt or None,
                "ranking": [each["variant_name"] for each in ranked],
                "cases": [_case(name, p, catalog) for name, some in pairs.items() for p in some],
                "variants": variants,
            }
        )
    return segments


def _case(name: str, pair: Pair, catalog: Catalog) -> Json:
    return {
        "phase_run_id": pair.evaluation_id,
        "variant": name,
        "status": pair.candidate.status,
        **_rounded(
            baseline_distance=pair.baseline.distance,
            candidate_distance=pair.candidate.distance,
            delta=_delta(pair),
        ),
        "costs": {
            "baseline": cost(pair.baseline.charges, catalog),
            "candidate": cost(pair.candidate.charges, catalog),
        },
    }


def _variant(name: str, pairs: Sequence[Pair], seed: int) -> Json:
    deltas = [delta for delta in map(_delta, pairs) if delta is not None]
    available = len(deltas) >= FEWEST_PAIRS
    low, high = interval_of_mean(deltas, seed) if available else (None, None)
    return {
        "variant_name": name,
        **_rounded(mean_delta=fmean(deltas) if deltas else None, ci_lower=low, ci_upper=high),
        "interval_available": available,
        "interval_seed": seed,
        "counts": {
            "closer": sum(delta < 0 for delta in deltas),
            "same": deltas.count(0),
            "further": sum(delta > 0 for delta in deltas),
            "unscored": len(pairs) - len(deltas),
        },
    }


def interval_of_mean(deltas: Sequence[float], seed: int) -> tuple[float, float]:
    """Return the 95% percentile bootstrap interval of the mean."""
    random, step = np.random.default_rng(seed), max(1, _CELLS // len(deltas))
    means = [
        random.choice(deltas, (min(step, RESAMPLES - start), len(deltas))).mean(axis=1)
        for start in range(0, RESAMPLES, step)
    ]
    low, high = np.quantile(np.concatenate(means), [0.025, 0.975])
    return float(low), float(high)


def _delta(pair: Pair) -> float | None:
    before, after = pair.baseline.distance, pair.candidate.distance
    return None if before is None or after is None else after - before


def _seed(*parts: str) -> int:
    return int(sha256(canonical_json(parts))[:8], 16)


def _rounded(**figures: float | None) -> Json:
    return {key: None if value is None else round(value, _DIGITS) for key, value in figures.items()}
