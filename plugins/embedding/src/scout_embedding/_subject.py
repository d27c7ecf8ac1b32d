"""What a dossier is about, as the model sees it, and the evidence that a post is about that too.

Every constant is a cosine similarity, or a weight on one, and is the same for all projects.
"""

import numpy as np
from attrs import frozen

from scout_core import Case, Dossier
from scout_keywords.internal import Finder

from ._chatter import CHATTER
from ._embedder import Embedder
from ._encoder import Vectors, unit
from ._fields import Fields
from ._wording import Wording, words

# The similarity that a post needs...
_WITH_NO_KEYWORD = 0.43
_WHEN_THERE_ARE_NONE = 0.3
_WITH_A_WEAK_KEYWORD = 0.05
_WITH_A_MARGINAL_KEYWORD = -0.01
_WITH_A_CENTRAL_KEYWORD = -0.13

_KEYWORD_DISCOUNT = 0.9
"""How much of a keyword's own meaning is set aside when its sense is in question."""
_SAME_SENSE = 0.2
"""Below this, a `not_relevant` example is taken to use its keyword in another sense."""
_COINED_KEYWORD = 0.14
_SECOND_KEYWORD = 0.15
_RIVAL_SLACK = 0.03
_RIVAL_WEIGHT = 1.5
_EXAMPLE_HANDICAP = 0.15
"""Two posts are more alike than a post and a description, even when their subjects differ."""
_COUNTEREXAMPLE_SLACK = 0.08


@frozen
class Evidence:
    margin: float
    """Relevant from zero up."""
    similarity: float
    """To the dossier. For a post with keywords, that of the rest of it."""
    example: str = ""
    """The example or question that the post resembles more than it does the description."""
    counterexample: str = ""
    """The `not_relevant` example that counted against it."""
    rival: str = ""
    """The field, far from the dossier's, that a post with keywords seems to be about."""


class Subject:
    def __init__(self, dossier: Dossier, embedder: Embedder) -> None:
        strong = [each.text for each in dossier.keywords]
        keywords = strong + [each.text for each in dossier.weak_keywords]
        description = dossier.description.strip() or ", ".join(strong)
        questions = [question for fact in dossier.facts for question in fact.questions]
        self._examples = ["", *dossier.examples.relevant, *questions]
        self._counterexamples = dossier.examples.not_relevant
        self._keywords = dict(zip(keywords, embedder.embed(keywords), strict=True))

        described = embedder.embed([description])[0]
        topic = described + 0.5 * _mean(embedder.embed(dossier.examples.relevant))
        if strong:
            listed = embedder.embed([", ".join(strong)])[0]
            topic += 0.25 * unit(listed + unit(_mean(embedder.embed(strong))))
        others = embedder.embed([*self._examples[1:], *self._counterexamples])
        # The topic, then the examples, then the counterexamples.
        self._anchors = _less_chatter(np.vstack([unit(topic), others]), embedder.embed(CHATTER))
        self._handicaps = np.array([0] + [_EXAMPLE_HANDICAP] * len(self._examples[1:]), np.float32)

        # With nothing but keywords, there is no telling which sense is meant.
        is_described = dossier.description.strip() or self._examples[1:]
        anchors = self._anchors[: len(self._examples)]
        self._fields = Fields(anchors, embedder) if is_described else None

        doubted = self._doubted(dossier, embedder)
        named = {each.text for each in Finder(dossier.keywords).find(_blurb(dossier))}
        coined = {each for each in strong if _is_coined(each, each in named, embedder)}
        self._names = (coined & named) - doubted
        self._needs = dict.fromkeys(keywords, _WITH_A_WEAK_KEYWORD)
        for keyword in set(strong) - doubted:
            need = _need(float(self._keywords[keyword] @ described))
            self._needs[keyword] = need - _COINED_KEYWORD * (keyword in coined)
        self._needs |= dict.fromkeys(doubted, _WITH_A_MARGINAL_KEYWORD)
        self._need_without = _WITH_NO_KEYWORD if strong else _WHEN_THERE_ARE_NONE

        cues = sorted(set(words(description)) - {" ".join(words(each)) for each in keywords})
        weights = 0.25 * (embedder.embed(cues) @ self._anchors[0] - 0.15)
        self._wording = Wording(
            [
                each.text
                for each in dossier.keywords
                if not each.case_sensitive and each.text not in doubted
            ],
            sorted(coined - doubted),
            dict(zip(cues, weights.tolist(), strict=True)),
        )

    def weigh(self, case: Case, passages: Vectors) -> Evidence:
        """A long post is as relevant as its best passage."""
        hits, split = case.hits, len(self._examples)
        cosines = self._cosines(passages, hits.matched)
        supports = cosines[:, :split] - self._handicaps
        passage, nearest = divmod(int(supports.argmax()), split)
        similarity = float(supports[passage, nearest])
        rival = ""
        if hits.matched:
            margin = similarity - min(self._needs[keyword] for keyword in hits.matched)
            margin += _SECOND_KEYWORD * (len(hits.keywords) > 1)
            field, lead = self._fields.rival(passages[passage]) if self._fields else ("", 0)
            if lead > _RIVAL_SLACK:
                margin -= _RIVAL_WEIGHT * (lead - _RIVAL_SLACK)
                rival = field
            if self._names.intersection(hits.keywords):
                margin = max(margin, 0.1 + 0.25 * similarity)
        else:
            margin = similarity + self._wording.evidence(case.post.text) - self._need_without
        counterexample = ""
        if self._counterexamples:
            alike, against = cosines[passage, :split], cosines[passage, split:]
            closest = int(against.argmax())
            # Like is compared with like: an example has no handicap against a counterexample.
            support = float(alike[alike.argmax()])
            if (excess := float(against[closest]) - support - _COUNTEREXAMPLE_SLACK) > 0:
                margin -= excess
                counterexample = self._counterexamples[closest]
        return Evidence(margin, similarity, self._examples[nearest], counterexample, rival)

    def _cosines(self, passages: Vectors, keywords: tuple[str, ...]) -> Vectors:
        """Each passage against each anchor, less the likeness that comes of sharing the keywords:
        any post with "rust" in it resembles a description of Rust."""
        anchors = self._anchors
        if keywords:
            shared = unit(np.sum([self._keywords[keyword] for keyword in keywords], axis=0))
            anchors = unit(anchors - _KEYWORD_DISCOUNT * np.outer(anchors @ shared, shared))
        return passages @ anchors.T

    def _doubted(self, dossier: Dossier, embedder: Embedder) -> set[str]:
        """The keywords that a `not_relevant` example uses in another sense."""
        finder, doubted = Finder(dossier.keywords), set[str]()
        for text in self._counterexamples:
            found = tuple(sorted(keyword.text for keyword in finder.find(text)))
            if self._cosines(embedder.embed([text]), found)[0, 0] < _SAME_SENSE:
                doubted.update(found)
        return doubted


def _need(centrality: float) -> float:
    """The less a keyword has to do with the description, the more its other uses count."""
    needs = [_WITH_A_MARGINAL_KEYWORD, _WITH_A_CENTRAL_KEYWORD]
    return float(np.interp(centrality, [0.25, 0.6], needs))


def _blurb(dossier: Dossier) -> str:
    return f"{dossier.title}. {dossier.description}"


def _is_coined(keyword: str, is_named: bool, embedder: Embedder) -> bool:
    """Whether a keyword is no everyday word, and so is unlikely to have a second sense.

    The model reads such a word in pieces. It does so with rare words too, so two pieces are enough
    only for a keyword that the dossier's name or description uses.
    """
    return embedder.pieces(keyword) > len(keyword.split()) + (not is_named)


def _less_chatter(vectors: Vectors, chatter: Vectors) -> Vectors:
    nearest = chatter[(vectors @ chatter.T).argmax(axis=1)]
    return unit(vectors - (vectors * nearest).sum(axis=1, keepdims=True) * nearest)


def _mean(vectors: Vectors) -> Vectors:
    return np.asarray(vectors.sum(axis=0) / max(len(vectors), 1), np.float32)
