"""What a dossier is about, as the model sees it, and how posts measure against that.

Nothing here tells a weak keyword from a strong one, or lets a `not_relevant` example move the
topic. Those only ever lower a finished score, so a stricter dossier cannot let more in.
"""

from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np
from attrs import asdict, frozen
from numpy.typing import NDArray

from scout_core import Case, Dossier

from ._calibration import Hyperparameters
from ._chatter import CHATTER
from ._embedder import Embedder
from ._encoder import Floats, Vectors, dots, means, unit, without
from ._fields import Fields
from ._wording import Wording, words

type Embed = Callable[[Sequence[str]], Vectors]


@frozen(eq=False, kw_only=True)
class Measures:
    """Each array has a row for each post. A hit is measured with its keywords' share set aside."""

    vectors: Floats
    keywords: NDArray[np.int_]
    """How many keywords it has."""
    similarity: Floats
    to_examples: Floats
    to_counterexamples: Floats
    to_fields: Floats
    named: NDArray[np.bool_]
    """Whether it has a keyword that the dossier capitalises."""
    lowercase: NDArray[np.bool_]
    coined: NDArray[np.bool_]
    near_miss: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.keywords)

    def __getitem__(self, rows: Any) -> Self:
        arrays = asdict(self, recurse=False).items()
        return type(self)(**{name: array[rows] for name, array in arrays})

    @property
    def is_hit(self) -> NDArray[np.bool_]:
        return self.keywords > 0


class Subject:
    def __init__(
        self,
        dossier: Dossier,
        embedder: Embedder,
        given: Hyperparameters,
        embed_questions: Embed | None = None,
    ) -> None:
        """`embed_questions` may spare the model a large dossier's questions, by storing them."""
        keywords = sorted({each.text for each in dossier.keywords + dossier.weak_keywords})
        questions = [question for fact in dossier.facts for question in fact.questions]
        self.given = given
        self.examples = [*dossier.examples.relevant, *questions]
        self.has_keywords = bool(keywords)
        self.is_described = bool(
            self.examples or set(words(dossier.description)) - set(words(" ".join(keywords)))
        )
        """With nothing but keywords, there is no telling which sense is meant."""
        self._keywords = dict(zip(keywords, embedder.embed(keywords), strict=True))
        self._wording = Wording(dossier, embedder)

        [topic] = embedder.embed([dossier.description.strip() or ", ".join(keywords)])
        if relevant := dossier.examples.relevant:
            topic = topic + 0.5 * embedder.embed(relevant).mean(axis=0)
        topic = topic + 0.25 * self._direction(keywords, topic)
        asked = (embed_questions or embedder.embed)(questions)
        others = np.vstack(
            [embedder.embed(relevant), asked, embedder.embed(dossier.examples.not_relevant)]
        )
        # The topic comes first, then the examples, then the counterexamples.
        self._anchors = _less_chatter(np.vstack([unit(topic), others]), embedder.embed(CHATTER))
        topic = without(self._anchors[0], self._direction(keywords, topic), given.field_discount)
        self.fields = Fields(topic, others[: len(self.examples)], embedder)

    def measure(self, cases: Sequence[Case], passages: Sequence[Vectors]) -> Measures:
        """A hit is measured as a whole. A post with no keyword is as close as its best passage."""
        vectors, wording = means(passages), self._wording
        keywords = np.array([len(case.hits.matched) for case in cases])
        is_hit = keywords > 0
        shared = np.zeros_like(vectors)
        for row in np.flatnonzero(is_hit).tolist():
            shared[row] = self._direction(sorted(cases[row].hits.matched), vectors[row])

        cosines = self._discounted_cosines(vectors, shared)
        for row, rows in enumerate(passages):
            if len(rows) > 1 and not is_hit[row]:
                cosines[row] = dots(rows, self._anchors).max(axis=0)
        given = self.given
        is_rare = [wording.has_rare_keyword(case) for case in cases]
        discounts = np.where(is_rare, given.rare_word_discount, given.field_discount)
        lowercase = [wording.is_lowercase(case) for case in cases]
        return Measures(
            vectors=unit(without(vectors, shared)),
            keywords=keywords,
            similarity=cosines[:, 0],
            to_examples=cosines[:, 1 : 1 + len(self.examples)],
            to_counterexamples=cosines[:, 1 + len(self.examples) :],
            to_fields=self.fields.cosines(without(vectors, shared, discounts[:, None])),
            named=np.array([each is not None for each in lowercase]),
            lowercase=np.array(lowercase, bool),
            coined=np.array([wording.is_coined(case) for case in cases]),
            near_miss=np.array(
                [not case.hits.matched and wording.is_near_miss(case.post.text) for case in cases]
            ),
        )

    def _direction(self, keywords: Sequence[str], like: Floats) -> Vectors:
        """The keywords' common direction, which is zero if there are none."""
        return unit(sum((self._keywords.get(each, 0) for each in keywords), np.zeros_like(like)))

    def _discounted_cosines(self, vectors: Floats, shared: Floats) -> Floats:
        """Each post against each anchor, once most of the post's keywords are taken out of the
        anchor: any post with "rust" in it resembles a description of Rust."""
        discount = self.given.keyword_discount if self.is_described else 0
        in_anchor, in_post = dots(shared, self._anchors), np.vecdot(vectors, shared)[:, None]
        lengths = np.sqrt(1 - discount * (2 - discount) * np.minimum(in_anchor**2, 1))
        return np.asarray((dots(vectors, self._anchors) - discount * in_anchor * in_post) / lengths)


def _less_chatter(vectors: Vectors, chatter: Vectors) -> Vectors:
    return unit(without(vectors, chatter[dots(vectors, chatter).argmax(axis=1)]))
