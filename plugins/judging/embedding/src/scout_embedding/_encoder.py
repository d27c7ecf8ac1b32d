"""Turns texts into passages of tokens, and those into vectors."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import batched, chain, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scout_core import Workspace

from . import RUNTIME
from ._files import ModelFiles
from ._onnx import LANES, OnnxModel

type Vectors = NDArray[np.float32]
type Floats = NDArray[np.floating]
type PassageModel = Callable[[list[int], int], Vectors]
"""Gives one vector for a passage's token ids, told how many of them are the prefix."""
type Jobs = list[tuple[Sequence[str], Future[list[Vectors]]]]
"""Groups of texts, in order, and the passages' vectors of each text in a group."""

_MOST_THREADS = 8
_TEXTS_A_JOB = 2 * LANES
_TEXTS_BEFORE_LANES = 500
"""Setting up lanes takes about as long as they save on this many."""


def unit(vectors: NDArray[np.floating]) -> Vectors:
    """Scale to length 1, along the last axis. Zero stays zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, np.float32(1e-9)), np.float32)


def dots(rows: Floats, others: Floats) -> Floats:
    """Each row times each of the others. A matrix product would be quicker, but its last bits
    would depend on how many rows there are, and a score must not depend on its batch."""
    return np.asarray(np.vecdot(rows[:, None], others))


def without(vectors: Floats, directions: Floats, share: float | Floats = 1) -> Floats:
    """Take a share of each unit direction out of the vector in the same row."""
    return np.asarray(vectors - share * np.vecdot(vectors, directions)[..., None] * directions)


def means(passages: Sequence[Vectors]) -> Vectors:
    """A unit row for each of one or more texts, given their passages."""
    return unit(np.stack([rows[0] if len(rows) == 1 else rows.mean(0) for rows in passages]))


class Encoder:
    """Runs each passage by itself, on several threads. The model quantises a batch as a whole, so
    in a batch a text's vector would depend on its neighbours."""

    def __init__(self, workspace: Workspace, files: ModelFiles, threads: int) -> None:
        self._threads = threads or min(os.cpu_count() or 1, _MOST_THREADS)
        self._files, self._texts_seen = files, 0
        self._recipe = recipe = files.recipe
        self._lanes: Callable[[Sequence[list[int]]], list[Vectors]] | None = None
        try:
            self._tokenizer = _tokenizer(files)
            self._model: PassageModel = (
                OnnxModel(files)
                if files.is_onnx
                else workspace.build(RUNTIME, "sentence-transformers", files.weights.parent)
            )
            word, marked = self.tokens("a"), self._tokenizer.encode("a").ids
            start = marked.index(word[0])
            self._before = marked[:start] + self.tokens(recipe.prefix.rstrip())
            self._after: list[int] = marked[start + len(word) :]
            self._room = recipe.tokens - len(self._before) - len(self._after)
            if self._room < 1:
                raise ValueError(f"its prefix leaves no room in {recipe.tokens} tokens")
            self._vectors([self._passages("Does it run?")])
        except Exception as error:  # None of these libraries has a base class for its errors.
            raise files.unusable(error) from error

    def encode(self, texts: Sequence[str]) -> list[Vectors]:
        """For each text, a unit row for each of its passages."""
        with self.encoding(texts) as jobs:
            return [rows for _, job in jobs for rows in job.result()]

    @contextmanager
    def encoding(self, texts: Sequence[str]) -> Iterator[Jobs]:
        """`encode` in the background. Whatever has not begun by the end is dropped."""
        self._texts_seen += len(texts)
        # Lanes suit the default model, whose graph is known, once there is work to repay them.
        in_lanes = self._files.is_default and self._texts_seen >= _TEXTS_BEFORE_LANES
        in_lanes &= len(texts) > 4 * _TEXTS_A_JOB
        pool = ThreadPoolExecutor(self._threads)
        try:
            jobs: Jobs = [
                (some, pool.submit(self._vectors, list(map(self._passages, some))))
                for some in batched(texts, _TEXTS_A_JOB if in_lanes else 1)
            ]
            if in_lanes and not self._lanes:  # The jobs go on meanwhile, a passage at a time.
                from ._lanes import Lanes

                self._lanes = Lanes(self._files.weights)
            yield jobs
        finally:
            pool.shutdown(cancel_futures=True)

    def tokens(self, text: str) -> list[int]:
        text = text.lower() if self._recipe.lowercase else text
        ids: list[int] = self._tokenizer.encode(text, add_special_tokens=False).ids
        return ids

    def _passages(self, text: str) -> list[list[int]]:
        ids = self.tokens(text)
        count = max(1, -(-len(ids) // self._room))
        passages = (ids[len(ids) * n // count : len(ids) * (n + 1) // count] for n in range(count))
        return [self._before + passage + self._after for passage in passages]

    def _vectors(self, texts: Sequence[list[list[int]]]) -> list[Vectors]:
        pooled = chain.from_iterable(map(self._pooled, batched(chain(*texts), LANES)))
        return [unit(np.stack(list(islice(pooled, len(passages))))) for passages in texts]

    def _pooled(self, passages: Sequence[list[int]]) -> list[Vectors]:
        if self._lanes and len(passages) == LANES:
            return self._lanes(passages)
        prefix_tokens = len(self._before) if self._recipe.prefix else 0
        return [self._model(passage, prefix_tokens) for passage in passages]


def _tokenizer(files: ModelFiles) -> Any:
    """One that neither pads nor cuts. transformers still needs a release before 1.0."""
    from tokenizers import Tokenizer

    tokenizer: Any = Tokenizer.from_file(str(files.tokenizer))
    if hasattr(tokenizer, "compile"):
        tokenizer.padding = tokenizer.truncation = None
        return tokenizer.compile()
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer
