"""The judge's three logistic regressions. The fitter and the judge share these features.

`alone` weighs a post against the dossier. `context` corrects that by what the post's neighbours
are about, and `vote` by how many of them are then relevant.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ._calibration import Weights
from ._encoder import Floats
from ._neighbours import Context, HitGraph
from ._subject import Measures, Subject

type Features = dict[str, Any]
type Stages = Mapping[str, Weights]

_LOGITS_A_COSINE = 12


def probability(logits: Any) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def weighted(weights: Weights, features: Features) -> Floats:
    return np.asarray(sum(weights[name] * value for name, value in features.items()), float)


def alone_features(posts: Measures, subject: Subject) -> Features:
    hit, no_hit = posts.is_hit, ~posts.is_hit
    in_doubt = hit & subject.is_described
    return {
        "hit": hit,
        "hit_similarity": hit * posts.similarity,
        "foreign": in_doubt * subject.fields.lead(posts.to_fields, subject.given.field_noise),
        "lowercase": in_doubt & posts.lowercase,
        "several_keywords": posts.keywords > 1,
        "no_hit": no_hit,
        "no_hit_similarity": no_hit * posts.similarity,
        "near_miss": posts.near_miss,
        "dossier_has_no_keywords": no_hit & (not subject.has_keywords),
    }


def context_features(context: Context, graph: HitGraph, alone: Floats) -> Features:
    features: Features = {
        "hit": 1,
        "alone": alone,
        "foreign": context.foreign,
        "less_similar": context.less_similar,
        "more_lowercase": context.more_lowercase,
    }
    return _trusted(features, context, graph)


def vote_features(
    context: Context, graph: HitGraph, alone: Floats, in_context: Floats, of_hits: Floats
) -> Features:
    votes = context.neighbours.total(2 * probability(of_hits) - 1)
    features: Features = {"hit": 1, "alone": alone, "context": in_context, "vote": votes}
    return _trusted(features, context, graph)


def _trusted(features: Features, context: Context, graph: HitGraph) -> Features:
    """A profile counts for less the fewer hits it has, and says nothing of a post that is none."""
    trust = graph.trust * context.measures.is_hit
    return {name: trust * value for name, value in features.items()}


def alone_logits(stages: Stages, posts: Measures, subject: Subject) -> Floats:
    return weighted(stages["alone"], alone_features(posts, subject))


def context_logits(stages: Stages, context: Context, graph: HitGraph, alone: Floats) -> Floats:
    return alone + weighted(stages["context"], context_features(context, graph, alone))


def hit_logits(stages: Stages, graph: HitGraph) -> Floats:
    """The log odds with which the profile's own hits vote."""
    return context_logits(stages, graph.own, graph, alone_logits(stages, graph.hits, graph.subject))


def final_logits(
    stages: Stages, context: Context, graph: HitGraph, alone: Floats, of_hits: Floats
) -> Floats:
    in_context = context_logits(stages, context, graph, alone)
    features = vote_features(context, graph, alone, in_context, of_hits)
    return alone + weighted(stages["vote"], features)


def floor(bars: Weights, posts: Measures, logits: Floats) -> Floats:
    """A post that is near enough to an example is relevant, as is one with a coined name."""
    nearest = posts.to_examples.max(axis=1, initial=-np.inf)
    coined = np.where(posts.coined, 1 + np.maximum(posts.similarity, 0), -np.inf)
    return np.maximum(logits, np.maximum(_LOGITS_A_COSINE * (nearest - bars["relevant"]), coined))


def ceiling(bars: Weights, posts: Measures, logits: Floats) -> Floats:
    """One that is enough nearer to a counterexample than to the rest of the dossier is not."""
    support = np.maximum(posts.similarity, posts.to_examples.max(axis=1, initial=-np.inf))
    lead = posts.to_counterexamples.max(axis=1, initial=-np.inf) - support
    return np.asarray(np.minimum(logits, _LOGITS_A_COSINE * (bars["not_relevant"] - lead)))
