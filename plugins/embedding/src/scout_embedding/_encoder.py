"""Runs the ONNX model."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from ._files import ModelFiles

type Vectors = NDArray[np.float32]

_PASSAGE_TOKENS = 126  # With its two markers, the length that MiniLM was trained on.
_MOST_THREADS = 8


def unit(vectors: NDArray[np.floating]) -> Vectors:
    """Scale to length 1, along the last axis. Zero stays zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, np.float32(1e-9)), np.float32)


def means(passages: Sequence[Vectors]) -> Vectors:
    """A unit row for each of one or more texts, given their passages."""
    return unit(np.stack([rows[0] if len(rows) == 1 else rows.mean(0) for rows in passages]))


class Encoder:
    """One passage a call, on several threads. The model quantises a batch as a whole, so in a
    batch a text's vector would depend on its neighbours."""

    def __init__(self, files: ModelFiles, threads: int) -> None:
        # Its official builds report their use over the network, unless told this before loading.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime  # type: ignore[import-untyped]
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4  # Its errors are raised as well.
        self._threads = threads or min(os.cpu_count() or 1, _MOST_THREADS)
        try:
            tokenizer = Tokenizer.from_file(files.tokenizer)
            tokenizer.padding = tokenizer.truncation = None
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(
                files.weights, options, providers=["CPUExecutionProvider"]
            )
            self._inputs = [each.name for each in self._session.get_inputs()]
            self._markers = self._tokenizer.encode("").ids
            self._passages(self.tokens("Does it run?"))
        except Exception as error:  # Neither library has a base class for its errors.
            raise files.unusable(error) from error

    def encode(self, texts: Sequence[str]) -> list[Vectors]:
        """For each text, a unit row for each of its passages."""
        with self.encoding(texts) as futures:
            return [future.result() for future in futures]

    @contextmanager
    def encoding(self, texts: Sequence[str]) -> Iterator[list[Future[Vectors]]]:
        """`encode` in the background. Whatever has not begun by the end is dropped."""
        pool = ThreadPoolExecutor(self._threads)
        try:
            yield [pool.submit(self._passages, self.tokens(text)) for text in texts]
        finally:
            pool.shutdown(cancel_futures=True)

    def tokens(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    def _passages(self, ids: list[int]) -> Vectors:
        count = max(1, -(-len(ids) // _PASSAGE_TOKENS))
        passages = (ids[len(ids) * n // count : len(ids) * (n + 1) // count] for n in range(count))
        return unit(np.stack([self._pooled(passage) for passage in passages]))

    def _pooled(self, passage: list[int]) -> Vectors:
        ids = np.array([self._markers[:1] + passage + self._markers[1:]], np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
        tokens: Vectors = self._session.run(None, {name: known[name] for name in self._inputs})[0]
        pooled: Vectors = tokens.reshape(-1, tokens.shape[-1]).mean(axis=0, dtype=np.float32)
        return pooled
