"""The workspace's embedding model, which embeds nothing twice."""

import threading
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Protocol

import numpy as np

from scout_core import Case, Workspace, sha256

from . import _tables
from ._encoder import Encoder, Vectors, unit
from ._files import ModelFiles, download_model, find_model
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

    def means(self, passages: Sequence[Vectors]) -> Vectors:
        """`vectors`, for one who has the passages already."""

    def pieces(self, word: str) -> int:
        """In how many pieces the model reads a word. An everyday word is one piece."""


class KeptEmbedder:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._lock = threading.RLock()
        self._recent: OrderedDict[str, Vectors] = OrderedDict()

    @cached_property
    def _files(self) -> ModelFiles:
        return find_model(self._workspace) or download_model()

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self._files, self._workspace.section(Settings).threads)

    @cached_property
    def pins(self) -> Mapping[str, str]:
        with self._lock:
            try:
                return self._files.pins()
            except OSError as error:
                raise self._files.unusable(error) from error

    def embed(self, texts: Sequence[str]) -> Vectors:
        return self.means(self._encode([prose(text) for text in texts], remember=True))

    def vectors(self, cases: Sequence[Case]) -> Vectors:
        return self.means(self.passages(cases))

    def passages(self, cases: Sequence[Case]) -> list[Vectors]:
        posts = dict.fromkeys((case.post_key, case.post.text) for case in cases)
        stored = [(key, text) for key, text in posts if key is not None]
        loose = [text for key, text in posts if key is None]
        found: dict[tuple[int | None, str], Vectors] = {}
        found.update(zip(stored, self._kept(stored), strict=True))
        encoded = self._encode([prose(text) for text in loose], remember=True)
        found.update(zip(((None, text) for text in loose), encoded, strict=True))
        return [found[case.post_key, case.post.text] for case in cases]

    def pieces(self, word: str) -> int:
        with self._lock:
            return len(self._encoder.tokens(word))

    def _kept(self, posts: Sequence[tuple[int, str]]) -> list[Vectors]:
        if not posts:
            return []
        model = self.pins["embedding_sha256"] + self.pins["tokenizer_sha256"]
        texts = [prose(text) for _, text in posts]
        keys = [
            (key, sha256(model + text)[:16]) for (key, _), text in zip(posts, texts, strict=True)
        ]
        kept = _tables.load(self._workspace, keys)
        if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in kept}:
            encoded = self._encode(list(missing.values()), remember=False)
            fresh = {
                key: (len(rows), rows.astype(_HALF).tobytes())
                for key, rows in zip(missing, encoded, strict=True)
            }
            _tables.save(self._workspace, fresh)
            self._workspace.count(embedded=len(fresh))
            kept |= fresh
        return [
            np.frombuffer(content, _HALF).reshape(passages, -1).astype(np.float32)
            for passages, content in map(kept.__getitem__, keys)
        ]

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

    def means(self, passages: Sequence[Vectors]) -> Vectors:
        if not passages:
            return self.embed([""])[:0]
        return unit(np.stack([rows[0] if len(rows) == 1 else rows.mean(0) for rows in passages]))
