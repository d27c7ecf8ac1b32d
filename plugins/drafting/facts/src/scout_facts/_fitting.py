"""Fits the weights of matching by meaning, for any embedding model."""

import random
from collections.abc import Iterator, Sequence

import numpy as np
from attrs import evolve

from scout_core import Case, Dossier, Post
from scout_embedding.api import Embedder

from ._matching import MIN_CONFIDENCE, Index
from ._meaning import Array

type Answered = tuple[Dossier, Sequence[tuple[Post, str]]]
"""A dossier, and posts that each come with the id of the fact that answers them, or with ''."""

_PRECISION = 0.92
"""This is on the posts that were fitted to, so as to reach about 0.9 on others."""
_RIVALS = 3
_FACTS_IN_A_SMALL_DOSSIER = 10


def fit_facts(projects: Sequence[Answered], embedder: Embedder) -> dict[str, float]:
    """A logistic regression on each post's nearest facts. Its bias is then set so that, at the
    default confidence, the whole dossiers' citations have the precision that is aimed at."""
    whole = [_measured(each, embedder) for each in projects]
    small = [_measured(part, embedder) for each in projects for part in _small_dossiers(each)]
    names = whole[0][0]
    columns = np.concatenate([rows.reshape(-1, len(names)) for _, rows, _ in whole + small])
    weights = _regression(columns, np.concatenate([truths.ravel() for *_, truths in whole + small]))

    logits = np.concatenate([rows @ weights for _, rows, _ in whole])
    truths = np.concatenate([truths for *_, truths in whole])
    order = np.argsort(-logits.max(axis=1))
    right = truths[np.arange(len(truths)), logits.argmax(axis=1)][order]
    is_precise = right.cumsum() >= _PRECISION * np.arange(1, len(right) + 1)
    cut = logits.max(axis=1)[order][np.flatnonzero(is_precise).max(initial=0)]
    least = MIN_CONFIDENCE["embedding"]
    weights[names.index("bias")] += np.log(least / (1 - least)) - cut
    return dict(zip(names, weights.round(2).tolist(), strict=True))


def _small_dossiers(project: Answered) -> Iterator[Answered]:
    """Most dossiers have few facts, with few questions or none."""
    (dossier, posts), chance = project, random.Random(0)
    for questions in (0, 1, 2, 5):
        facts = chance.sample(dossier.facts, min(_FACTS_IN_A_SMALL_DOSSIER, len(dossier.facts)))
        ids = {fact.id for fact in facts}
        own = [each for each in posts if each[1] in ids]
        others = [each for each in posts if each[1] not in ids]
        cut = tuple(evolve(fact, questions=fact.questions[:questions]) for fact in facts)
        if own:
            some_others = chance.sample(others, min(len(others), len(own)))
            yield evolve(dossier, facts=cut), own + some_others


def _measured(project: Answered, embedder: Embedder) -> tuple[list[str], Array, Array]:
    """The features' names, and for each post and nearest fact its features and if it is right."""
    dossier, posts = project
    index, ids = (
        Index(evolve(dossier, known_gaps=()), embedder.embed),
        [f.id for f in dossier.facts],
    )
    vectors = embedder.vectors([Case(post, dossier) for post, _ in posts])
    rows, truths = [], []
    for (post, fact), vector in zip(posts, vectors, strict=True):
        [features] = index.features(post.text, vector[None])
        nearest = np.resize(np.argsort(-features["centre"]), _RIVALS)
        rows.append(np.column_stack(list(features.values()))[nearest])
        truths.append([ids[each] == fact for each in nearest])
    return list(features), np.array(rows), np.array(truths, float)


def _regression(columns: Array, truths: Array) -> Array:
    weights, ridge = np.zeros(columns.shape[1]), 0.01 * np.eye(columns.shape[1])
    for _ in range(20):
        chances = 1 / (1 + np.exp(-columns @ weights))
        curvature = (columns.T * chances * (1 - chances)) @ columns + ridge
        weights += np.linalg.solve(curvature, columns.T @ (truths - chances) - ridge @ weights)
    return weights
