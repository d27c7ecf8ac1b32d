"""The workspace's embedding model, which embeds nothing twice."""

import threading
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from typing import Protocol

import numpy as np

from scout_core import Case, Workspace, sha256

from . import _tables
from ._encoder import Encoder, Vectors, means
from ._files import ModelFiles, download_model, find_model
from ._languages import PostSample, language_advice
from ._prose import prose
from ._settings import Settings

_REMEMBERED = 20_000
_HALF = np.dtype("<f2")


class Embedder(Protocol):
    """Gives unit vectors, each of which depends on its own text alone. Safe in any thread.

    The first use of any member finds or downloads the model, or raises `ScoutError`.
    """

    @property
    def pins(self) -> Mapping[str, str]:
        """The model's name and hashes, for the grounds of a verdict."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A row for each text. Meant for a dossier's texts: nothing is stored."""

    def vectors(self, cases: Sequence[Case]) -> Vectors:
        """A row for each case's post. That of a stored post is kept until the post is erased."""

    def passages(self, cases: Sequence[Case]) -> list[Vectors]:
        """For each case's post, a row for every hundred words or so. `vectors` is their mean."""

    def preparing(self, cases: Sequence[Case]) -> AbstractContextManager[None]:
        """Embed and keep the cases' stored posts, while the caller does something else."""

    def pieces(self, word: str) -> int:
        """In how many pieces the model reads a word. An everyday word is one piece."""


class KeptEmbedder:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._sample = PostSample()
        self._lock = threading.RLock()
        self._recent: OrderedDict[str, Vectors] = OrderedDict()
        self._last_read: dict[tuple[int, str], Vectors] = {}

    @cached_property
    def _files(self) -> ModelFiles:
        return find_model(self.workspace) or download_model(self.workspace)

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self.workspace, self._files, self.workspace.section(Settings).threads)

    @cached_property
    def pins(self) -> Mapping[str, str]:
        with self._lock:
            try:
                return self._files.pins()
            except OSError as error:
                raise self._files.unusable(error) from error

    def embed(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return self.embed([""])[:0]
        return means(self._encode([prose(text) for text in texts], remember=True))

    def vectors(self, cases: Sequence[Case]) -> Vectors:
        return means(self.passages(cases)) if cases else self.embed([])

    def passages(self, cases: Sequence[Case]) -> list[Vectors]:
        posts = dict.fromkeys((case.post_key, case.post.text) for case in cases)
        stored = [(key, text) for key, text in posts if key is not None]
        with self._lock:
            self._sample.add(text for _, text in stored)
        loose = [text for key, text in posts if key is None]
        found: dict[tuple[int | None, str], Vectors] = {}
        if not (read := self._last_read).keys() >= set(stored):  # Labels follow the judge.
            read = self._last_read = dict(zip(stored, self._kept(stored), strict=True))
        found.update(read.items())
        encoded = self._encode([prose(text) for text in loose], remember=True)
        found.update(zip(((None, text) for text in loose), encoded, strict=True))
        return [found[case.post_key, case.post.text] for case in cases]

    @contextmanager
    def preparing(self, cases: Sequence[Case]) -> Iterator[None]:
        posts = {case.post_key: case.post.text for case in cases if case.post_key is not None}
        texts = dict(self._keyed(posts.items()))
        kept = _tables.load(self.workspace, texts)
        if not (missing := {key: text for key, text in texts.items() if key not in kept}):
            yield  # And the model is never loaded.
            return
        distinct = list(dict.fromkeys(missing.values()))
        with self._lock:
            encoder = self._encoder
        with encoder.encoding(distinct) as jobs:
            yield
            # A text that fails here will fail again when it is asked for, and be reported then.
            done = {
                text: rows
                for some, job in jobs
                if not job.exception()
                for text, rows in zip(some, job.result(), strict=True)
            }
        self._keep({key: done[text] for key, text in missing.items() if text in done})

    def pieces(self, word: str) -> int:
        with self._lock:
            return len(self._encoder.tokens(word))

    def language_advice(self) -> str:
        """What to tell the user of the stored posts that were read since the last call."""
        with self._lock:
            texts = self._sample.take()
        return language_advice(texts, self._files) if texts else ""

    def _kept(self, posts: Sequence[tuple[int, str]]) -> list[Vectors]:
        if not posts:
            return []
        texts = self._keyed(posts)
        kept = _tables.load(self.workspace, dict(texts))
        if missing := {key: text for key, text in texts if key not in kept}:
            encoded = self._encode(list(missing.values()), remember=False)
            kept |= self._keep(dict(zip(missing, encoded, strict=True)))
        return [
            np.frombuffer(content, _HALF).reshape(passages, -1).astype(np.float32)
            for passages, content in (kept[key] for key, _ in texts)
        ]

    def _keyed(self, posts: Iterable[tuple[int, str]]) -> list[tuple[_tables.Key, str]]:
        model = self.pins["embedding_sha256"] + self.pins["tokenizer_sha256"]
        model += self.pins.get("embedding_recipe", "")
        texts = ((key, prose(text)) for key, text in posts)
        return [((key, sha256(model + text)[:16]), text) for key, text in texts]

    def _keep(self, vectors: Mapping[_tables.Key, Vectors]) -> dict[_tables.Key, tuple[int, bytes]]:
        fresh = {key: (len(rows), rows.astype(_HALF).tobytes()) for key, rows in vectors.items()}
        _tables.save(self.workspace, fresh)
        self.workspace.count(embedded=len(fresh))
        return fresh

    def _encode(self, texts: Sequence[str], *, remember: bool) -> list[Vectors]:
        with self._lock:
            known = {text: self._recent[text] for text in texts if text in self._recent}
            if new := list(dict.fromkeys(text for text in texts if text not in known)):
                # Rounded as the store rounds them, so that a kept vector equals a fresh one.
                for text, rows in zip(new, self._encoder.encode(new), strict=True):
                    known[text] = rows.astype(_HALF).astype(np.float32)
            if remember:
                self._recent.update(known)
                while len(self._recent) > _REMEMBERED:
                    self._recent.popitem(last=False)
        return [known[text] for text in texts]
