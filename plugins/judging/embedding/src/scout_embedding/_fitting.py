"""Fits the judge's weights to labelled projects, for any embedding model.

A labelled set has one mix of senses, and a user's hits can have any. So each project is also drawn
from in other mixes: one sense alone, one hit in ten, a few hits, a stray post among another sense.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from attrs import evolve, frozen
from numpy.typing import NDArray

from scout_core import Case, Dossier, Examples, Hits, Post
from scout_keywords.api import Finder

from . import _stages as stages
from ._calibration import Hyperparameters, Weights
from ._embedder import Embedder
from ._encoder import Floats, Vectors
from ._neighbours import Context, HitGraph
from ._stages import Features, Stages
from ._subject import Measures, Subject

type Rows = NDArray[np.int_]
type Labelled = tuple[Dossier, Sequence[tuple[Post, bool]]]
"""A project's dossier, and posts that are each relevant to it or not."""

_RIDGE = 0.002
_EXAMPLES = 3
_BARS = np.linspace(0, 0.8, 17)


@frozen(eq=False)
class Draw:
    """Some of a project's posts, judged with a profile of the hits among them."""

    project: str
    mix: str
    subject: Subject
    graph: HitGraph | None
    posts: Measures
    context: Context | None
    truths: NDArray[np.bool_]
    weight: float
    """How much it counts in the fit. Those with none set the examples' bars, or are reported."""

    def alone(self, fitted: Stages) -> Floats:
        return stages.alone_logits(fitted, self.posts, self.subject)

    def logits(self, fitted: Stages) -> Floats:
        alone = self.alone(fitted)
        if not (self.graph and self.context):
            return alone
        of_hits = stages.hit_logits(fitted, self.graph)
        return stages.final_logits(fitted, self.context, self.graph, alone, of_hits)


def fit_judge(draws: Sequence[Draw], without: str = "") -> dict[str, Weights]:
    """The weights of each stage in turn. The feature named `without` gets none, for an ablation."""
    fitted: dict[str, Weights] = {}
    plain = [each for each in draws if each.weight]
    features = [stages.alone_features(each.posts, each.subject) for each in plain]
    offsets: list[Floats] = [np.zeros(len(each.posts)) for each in plain]
    fitted["alone"] = _fit_stage(plain, features, offsets, without)

    views = [(d.context, d.graph, d.alone(fitted)) for d in plain if d.context and d.graph]
    profiled, offsets = [each for each in plain if each.graph], [alone for *_, alone in views]
    features = [stages.context_features(*view) for view in views]
    fitted["context"] = _fit_stage(profiled, features, offsets, without)

    features = [
        stages.vote_features(
            *view, stages.context_logits(fitted, *view), stages.hit_logits(fitted, view[1])
        )
        for view in views
    ]
    fitted["vote"] = _fit_stage(profiled, features, offsets, without)
    return fitted | {
        "examples": _fit_bars(
            [each for each in draws if each.subject.examples and not each.weight], fitted
        )
    }


def _regression(columns: Floats, truths: Floats, counts: Floats, offsets: Floats) -> Floats:
    """Logistic regression, with a light ridge on the standardised weights."""
    counts = counts / counts.sum()
    ridge = _RIDGE * (counts @ columns**2 - (counts @ columns) ** 2) + 1e-9
    weights = np.zeros(columns.shape[1])
    for _ in range(40):  # These are Newton's steps, with a floor on the curvature to damp them.
        chances = stages.probability(offsets + columns @ weights)
        curvature = (columns.T * counts * np.maximum(chances * (1 - chances), 0.02)) @ columns
        slope = columns.T @ (counts * (truths - chances)) - ridge * weights
        weights += np.linalg.solve(curvature + np.diag(ridge), slope)
    return weights


def f1(truths: NDArray[np.bool_], kept: NDArray[np.bool_]) -> float:
    return float(2 * (truths & kept).sum() / max(int(truths.sum() + kept.sum()), 1))


def _fit_stage(
    draws: Sequence[Draw], features: Sequence[Features], offsets: Sequence[Floats], without: str
) -> Weights:
    names = list(features[0])
    columns = np.vstack([np.column_stack([*each.values()]) for each in features]).astype(float)
    columns *= np.array(names) != without
    truths = np.concatenate([each.truths for each in draws]).astype(float)
    counts = np.concatenate([_counts(each) for each in draws])
    weights = _regression(columns, truths, counts, np.concatenate(offsets))
    return dict(zip(names, weights.round(2).tolist(), strict=True))


def _counts(draw: Draw) -> Floats:
    """A draw's hits share its weight, and so do its other posts."""
    is_hit = draw.posts.is_hit
    costs = np.where(draw.truths & is_hit, draw.subject.given.miss_cost, 1)
    return np.asarray(draw.weight * costs / np.where(is_hit, is_hit.sum(), (~is_hit).sum()))


def _fit_bars(draws: Sequence[Draw], fitted: Stages) -> Weights:
    """How near an example must be to let a post in, and a counterexample to keep one out."""
    judged = [(each, each.logits(fitted)) for each in draws]

    def quality(bars: Weights) -> float:
        return sum(
            f1(
                each.truths,
                stages.ceiling(bars, each.posts, stages.floor(bars, each.posts, z)) >= 0,
            )
            for each, z in judged
        )

    bars = {"relevant": 1.0, "not_relevant": 1.0}
    for name in bars:
        bars[name] = max(_BARS.round(2).tolist(), key=lambda bar: quality(bars | {name: bar}))
    return bars


def draws_of(labelled: Labelled, embedder: Embedder, given: Hyperparameters) -> Iterator[Draw]:
    """The same draws on every run."""
    dossier, examples = labelled
    finder, chance = Finder(dossier.keywords + dossier.weak_keywords), np.random.default_rng(0)
    cases = [
        Case(post, dossier, Hits(tuple(each.text for each in finder.find(post.text))))
        for post, _ in examples
    ]
    passages: list[Vectors] = embedder.passages(cases)
    truths, everything = np.array([relevant for _, relevant in examples]), np.arange(len(cases))
    subject = Subject(dossier, embedder, given)
    posts = subject.measure(cases, passages)

    def draw(
        mix: str,
        weight: float,
        seen: Rows,
        judged: Rows,
        of: Measures = posts,
        by: Subject = subject,
    ) -> Draw:
        hits = of[seen[of.is_hit[seen]]]
        graph = HitGraph(hits, by) if len(hits) else None
        context = graph.context(of[judged]) if graph else None
        return Draw(dossier.project, mix, by, graph, of[judged], context, truths[judged], weight)

    def some(rows: Rows, count: int) -> Rows:
        return chance.permutation(rows)[:count]

    hits = everything[posts.is_hit]
    own, others = hits[truths[hits]], hits[~truths[hits]]
    yield draw("as labelled", 2, everything, everything)
    yield draw("no profile", 0.0, everything[:0], everything)
    for _ in range(4):
        yield draw("ten hits", 0.1, few := some(hits, 10), few)

    for _ in range(3):
        wanted = some(everything[truths], _EXAMPLES)
        unwanted = some(others if len(others) >= _EXAMPLES else everything[~truths], _EXAMPLES)
        texts = (tuple(cases[row].post.text for row in rows) for rows in (wanted, unwanted))
        told = Subject(evolve(dossier, examples=Examples(*texts)), embedder, given)
        rest, measured = (
            np.setdiff1d(everything, [*wanted, *unwanted]),
            told.measure(cases, passages),
        )
        yield draw("examples", 0, rest, rest, measured, told)
        yield draw("examples, no profile", 0, rest[:0], rest, measured, told)

    if len(hits) < len(cases) and dossier.description:
        bare = Subject(evolve(dossier, keywords=(), weak_keywords=()), embedder, given)
        measured = bare.measure([evolve(case, hits=Hits()) for case in cases], passages)
        yield draw("no keywords", 1, everything, everything, measured, bare)

    if min(len(own), len(others)) < max(len(hits) / 3, 10):
        return  # Too few of its hits are in a second sense to draw other mixes from.
    yield draw("own only", 1, own, own)
    yield draw("others only", 0.5, others, others)
    # On some platforms nobody capitalises anything.
    lowercased = evolve(posts, lowercase=posts.named)
    yield draw("lowercase", 0.15, hits, hits, lowercased)
    yield draw("lowercase, own only", 0.15, own, own, lowercased)
    for _ in range(4):
        rows = np.concatenate([some(own, max(len(others) // 9, 1)), others])
        yield draw("one in ten", 0.125, rows, rows)
        yield draw("ten hits, own only", 0.05, few := some(own, 10), few)
        yield draw("thirty hits", 0.075, few := some(hits, 30), few)
        for mix, strays, rest in [("stray own", own, others), ("stray other", others, own)]:
            yield draw(mix, 0.04, np.concatenate([few := some(strays, 2), rest]), few)
