"""Groups texts by average linkage on their cosines."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from math import log

import numpy as np
from numpy.typing import NDArray

type Matrix = NDArray[np.float32]


def cosines_by_words(texts: Sequence[Collection[str]], unseen: int, unseen_holders: int) -> Matrix:
    """Between sets of terms, in which a term counts for more the fewer texts have it."""
    holders = defaultdict(list)
    for index, terms in enumerate(texts):
        for term in terms:
            holders[term].append(index)
    shared = np.zeros((len(texts), len(texts)), np.float32)
    for _, rows in sorted(holders.items()):  # Sorted, so that sums round alike in every process.
        # Among a few texts, a term that they all have is still their topic.
        shared[np.ix_(rows, rows)] += log((len(texts) + unseen) / (len(rows) + unseen_holders)) ** 2
    lengths = np.sqrt(shared.diagonal()).clip(1e-6)
    return np.asarray(shared / np.outer(lengths, lengths), np.float32)


def cosines_by_meaning(vectors: Matrix, name: Matrix) -> Matrix:
    """Without the direction of the project's name, which would make all of its posts alike."""
    nameless = vectors - np.outer(vectors @ name, name)
    nameless /= np.linalg.norm(nameless, axis=1, keepdims=True).clip(1e-3)
    return np.asarray(nameless @ nameless.T, np.float32)


def clusters(cosines: Matrix, cut: float) -> list[list[int]]:
    """Merge groups while their mean cosine reaches `cut`. Each has its most typical text first.

    Follows chains of nearest neighbours, which takes quadratic time.
    """
    between = np.maximum(cosines, cosines.T)
    np.fill_diagonal(between, -np.inf)
    growing = {index: [index] for index in range(len(between))}
    done, chain = [], list[int]()
    while growing:
        chain = chain or [next(iter(growing))]
        last, nearest = chain[-1], int(between[chain[-1]].argmax())
        if between[last, nearest] < cut:
            done.append(growing.pop(chain.pop()))
        elif len(chain) > 1 and between[last, chain[-2]] >= between[last, nearest]:
            kept, chain = chain[-2], chain[:-2]
            sizes = [len(growing[kept]), len(growing[last])]
            between[kept] = between[:, kept] = np.average(between[[kept, last]], 0, sizes)
            growing[kept] += growing.pop(last)
        else:
            chain.append(nearest)
            continue
        between[last] = between[:, last] = -np.inf
    return [_typical_first(sorted(group), cosines) for group in done]


def _typical_first(group: list[int], cosines: Matrix) -> list[int]:
    nearness = cosines[np.ix_(group, group)].mean(axis=1).round(4)
    return [group[place] for place in np.argsort(-nearness, kind="stable")]
