"""Weighs posts against one dossier and its profile, before anything is learnt from grades."""

from collections.abc import Sequence

import numpy as np
from attrs import frozen

from scout_core import Case, Dossier, Hits, Matcher, Post

from . import _stages as stages
from ._calibration import calibration_of
from ._choosing import Boundary
from ._embedder import Embedder
from ._encoder import Floats, Vectors, unit
from ._neighbours import HitGraph
from ._profile import Choice, Hit, Profile, in_order, sample, text_hash
from ._subject import Embed, Measures, Subject

_CHOSEN = 3.0
"""The least log odds, either way, of a post in a group that someone chose: 20 to 1."""
_WEAK_NEEDS = 0.05
"""With nothing else to go by, a post with only a weak keyword needs this similarity."""
# A reason names a field, or a lack of capitals, only where that is plain.
_PLAINLY_FOREIGN, _MOSTLY = 0.08, 0.5


@frozen(kw_only=True)
class Evidence:
    logit: float
    """The log odds that the post is relevant."""
    lenient_logit: float
    """The same, were every keyword strong and no example `not_relevant`. Grades are fitted to
    this, so that what they teach cannot make up for a stricter dossier."""
    alone_logit: float
    """The log odds from the description alone, with no profile."""
    unchosen_logit: float
    """The log odds were its group neither kept nor dropped by anyone."""
    similarity: float
    like_the_hits: float = 0
    """For a post with no keyword, how much it resembles the hits that are kept, from 0 to 1."""
    example: str = ""
    """The example or question that counted for it."""
    counterexample: str = ""
    """The `not_relevant` example that counted against it."""
    field: str = ""
    """The field, far from the dossier's, that a hit is plainly about."""
    lowercase: bool = False
    """Whether it and its neighbours write the name as an ordinary word, unlike other hits."""
    choice: Choice | None = None


class Reader:
    def __init__(
        self,
        dossier: Dossier,
        embedder: Embedder,
        matcher: Matcher,
        profile: Profile,
        embed_questions: Embed | None = None,
    ) -> None:
        self.calibration = calibration = calibration_of(embedder)
        self.dossier, self.profile = dossier, profile
        self._embedder, self._matcher, self._weights = embedder, matcher, calibration.weights
        self._subject = Subject(dossier, embedder, calibration.hyperparameters, embed_questions)
        self.hits = [(hit, case) for hit in profile.hits if (case := self._case(hit)).hits.matched]
        """The profile's hits, in the order of the graph's rows."""
        self.graph = None
        if self.hits:
            self.graph = HitGraph(self.measure([case for _, case in self.hits]), self._subject)
            self._hit_logits = stages.hit_logits(self._weights, self.graph)
            self._kept_hits = unit(stages.probability(self._hit_logits) @ self.graph.hits.vectors)
        self._boundaries = [
            Boundary(each, self._vectors(each.inside_samples), self._vectors(each.outside_samples))
            for each in profile.choices
        ]

    def among(self, posts: Sequence[tuple[Post, int | None]]) -> "Reader":
        """A reader whose profile has the hits among these posts and their keys, oldest first."""
        cases = (self.case(*each) for each in reversed(posts))
        chosen = sample(cases, lambda case: (text_hash(case.post), case.hits.matched))
        hits = in_order(Hit(case.post, case.post_key) for case in chosen)
        return Reader(
            self.dossier, self._embedder, self._matcher, Profile(hits, self.profile.choices)
        )

    def case(self, post: Post, post_key: int | None = None) -> Case:
        hits = self._matcher.match(post).get(self.dossier.project) or Hits()
        return Case(post, self.dossier, hits, post_key=post_key)

    def measure(self, cases: Sequence[Case]) -> Measures:
        return self._subject.measure(cases, self._embedder.passages(cases))

    def evidence(self, cases: Sequence[Case], passages: Sequence[Vectors]) -> list[Evidence]:
        if not cases:
            return []
        weights, subject = self._weights, self._subject
        posts = subject.measure(cases, passages)
        base = alone = stages.alone_logits(weights, posts, subject)
        to_fields, lowercase = posts.to_fields, np.zeros(len(cases), bool)
        resemblance = np.zeros(len(cases))
        if self.graph and subject.is_described:
            cosines = np.vecdot(posts.vectors, self._kept_hits).clip(0, 1)
            resemblance = self.graph.trust * cosines * ~posts.is_hit
            context = self.graph.context(posts)
            base = stages.final_logits(weights, context, self.graph, alone, self._hit_logits)
            to_fields = context.to_fields
            lowercase = posts.lowercase & (context.more_lowercase > _MOSTLY)
        foreign = subject.fields.lead(to_fields, subject.given.field_noise)
        fields = np.where(foreign > _PLAINLY_FOREIGN, subject.fields.nearest_foreign(to_fields), "")

        lenient = stages.floor(weights["examples"], posts, base)
        is_weak = np.array([not case.hits.keywords for case in cases]) & posts.is_hit
        penalty = weights["alone"]["hit"] + _WEAK_NEEDS * weights["alone"]["hit_similarity"]
        weakened = lenient - max(penalty, 0) * is_weak
        strict = stages.ceiling(weights["examples"], posts, weakened)

        choices: list[Choice | None] = [None] * len(cases)
        for boundary in self._boundaries:
            for row in np.flatnonzero(boundary.holds(cases, posts.vectors)):
                choices[row] = boundary.choice
        counterexamples = self.dossier.examples.not_relevant
        return [
            Evidence(
                logit=_chosen(strict[row], choice),
                lenient_logit=_chosen(lenient[row], choice),
                unchosen_logit=float(strict[row]),
                alone_logit=float(alone[row]),
                similarity=float(posts.similarity[row]),
                like_the_hits=float(resemblance[row]),
                example=_nearest(subject.examples, posts.to_examples[row], posts.similarity[row]),
                counterexample=_nearest(counterexamples, posts.to_counterexamples[row])
                if strict[row] < weakened[row]
                else "",
                field=str(fields[row]),
                lowercase=bool(lowercase[row]),
                choice=choice,
            )
            for row, choice in enumerate(choices)
        ]

    def nearest(self, case: Case) -> list[Hit]:
        """The profile's hits that a case is read with, the nearest first."""
        if not self.graph:
            return []
        neighbours = self.graph.context(self.measure([case])).neighbours
        return [self.hits[row][0] for row in neighbours.rows[0][neighbours.shares[0] > 0]]

    def _case(self, hit: Hit) -> Case:
        return self.case(hit.post, hit.post_key)

    def _vectors(self, hits: Sequence[Hit]) -> Floats:
        return (
            self.measure(list(map(self._case, hits))).vectors if hits else self._embedder.embed([])
        )


def _chosen(logit: float, choice: Choice | None) -> float:
    if choice is None:
        return float(logit)
    return float(max(logit, _CHOSEN) if choice.keep else min(logit, -_CHOSEN))


def _nearest(texts: Sequence[str], cosines: Floats, least: float = -np.inf) -> str:
    return texts[int(cosines.argmax())] if texts and cosines.max() > least else ""
