"""Ranks a dossier's facts and known gaps for a post, by words or by meaning."""

from __future__ import annotations

import heapq
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, Literal

from attrs import field, frozen, validators

from scout_core import (
    Case,
    ConfigError,
    Dossier,
    Fact,
    Kind,
    KnownGap,
    Workspace,
    canonical_json,
    sha256,
)

from . import _words
from ._topics import Topic, name_pattern, texts_of

if TYPE_CHECKING:
    from scout_embedding.api import Embedder, Vectors

    from ._meaning import Embed, Features

_EMBEDDER: Kind[Embedder] = Kind("model", "embedding")
MIN_CONFIDENCE = {"embedding": 0.72, "words": 0.5}
_GAP_CONFIDENCE = 0.5
"""Lower than a fact's: keeping quiet costs less than a wrong answer."""


@frozen(kw_only=True)
class Settings:
    matching: Literal["auto", "embedding", "words"] = "auto"
    """`auto` is `words` when relevance is judged by keywords, so that no model is needed."""
    min_confidence: float | None = field(
        default=None, validator=validators.optional([validators.ge(0), validators.le(1)])
    )


@frozen
class Ranking:
    facts: list[tuple[Fact, float]]
    """The nearest, best first, each with its confidence."""
    gap: KnownGap | None = None
    """A known gap that the post asks about."""


class FactMatcher:
    def __init__(self, workspace: Workspace) -> None:
        settings = workspace.section(Settings)
        automatic = "words" if workspace.config.relevance == "keywords" else "embedding"
        self.method = automatic if settings.matching == "auto" else settings.matching
        given = settings.min_confidence
        self.min_confidence = MIN_CONFIDENCE[self.method] if given is None else given
        self._workspace = workspace
        self._index = lru_cache(maxsize=256)(self._new_index)

    @cached_property
    def pins(self) -> Mapping[str, str]:
        """Other weights may choose another fact, so they are pinned beside the model."""
        if (embedder := self.embedder) is None:
            return {}
        from scout_embedding.api import fitted_weights

        weights = sha256(canonical_json(dict(fitted_weights(embedder, "facts"))))
        return {**embedder.pins, "embedding_fact_weights": weights}

    def rank(self, cases: Sequence[Case], limit: int) -> list[Ranking]:
        """Each case's dossier must have a fact."""
        embedder = self.embedder if cases else None
        passages = embedder.passages(cases) if embedder else [None] * len(cases)
        return [
            self._index(case.dossier).rank(case.post.text, vectors, limit)
            for case, vectors in zip(cases, passages, strict=True)
        ]

    def _new_index(self, dossier: Dossier) -> Index:
        if (embedder := self.embedder) is None:
            return Index(dossier)
        from scout_embedding.api import fitted_weights, stored_vectors

        embed = partial(stored_vectors, self._workspace, embedder)
        return Index(dossier, embed, fitted_weights(embedder, "facts"))

    @cached_property
    def embedder(self) -> Embedder | None:
        if self.method == "words":
            return None
        if "embedding" not in self._workspace.registry.names(_EMBEDDER):
            raise ConfigError(
                "facts are matched to posts by embedding, and scout-embedding is not installed. "
                "Install it, or put `facts: {matching: words}` in scout.yaml."
            )
        return self._workspace.get(_EMBEDDER, "embedding")


class Index:
    def __init__(
        self, dossier: Dossier, embed: Embed | None = None, weights: Mapping[str, float] = {}
    ) -> None:
        topics: list[Topic] = [*dossier.facts, *dossier.known_gaps]
        self._dossier, self._weights = dossier, weights
        self._name = name_pattern(dossier)
        terms = [[_words.terms(self._name.sub("", text)) for text in texts_of(t)] for t in topics]
        self._gap_terms = [question for [question] in terms[len(dossier.facts) :]]
        self._words = _words.WordIndex(terms)
        self._meaning = None
        if embed:
            from ._meaning import MeaningIndex  # Only this needs numpy.

            self._meaning = MeaningIndex(topics, dossier, embed)

    def features(self, text: str, passages: Vectors) -> list[Features]:
        """What matching by meaning weighs, for the fitter."""
        overlap = self._words.overlap(_words.sentence_terms(self._name.sub("", text)))
        return self._meaning.features(text, passages, overlap) if self._meaning else []

    def rank(self, text: str, passages: Vectors | None, limit: int) -> Ranking:
        sentences = _words.sentence_terms(self._name.sub("", text))
        overlap = self._words.overlap(sentences)
        if self._meaning and passages is not None:
            confidence = self._meaning.confidence(text, passages, overlap, self._weights)
        else:
            confidence = _words.confidence(overlap)
        facts, gaps = self._dossier.facts, self._dossier.known_gaps
        nearest = heapq.nlargest(limit, zip(facts, confidence, strict=False), lambda pair: pair[1])
        for gap, terms, chance in zip(gaps, self._gap_terms, confidence[len(facts) :], strict=True):
            # Its own words count even in a post that is mostly about something else.
            if chance >= _GAP_CONFIDENCE or (terms and any(terms <= each for each in sentences)):
                return Ranking(nearest, gap)
        return Ranking(nearest)
