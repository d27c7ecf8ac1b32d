import random

import numpy as np
import pytest

from scout_embedding import EMBEDDER, _encoder, _lanes


@pytest.mark.model
def test_a_text_has_the_same_vector_in_a_lane_as_alone(scout, monkeypatch):
    chance, words = random.Random(0), ["rust", "compiler", "the", "won't", "Größe", "🎉", "42"]
    lengths = [0, 1, 200, *chance.choices(range(2, 20), k=80)]
    texts = [" ".join(chance.choices(words, k=length)) for length in lengths]
    encoder = scout.open().get(EMBEDDER, "embedding")._encoder
    alone = encoder.encode(texts)

    monkeypatch.setattr(_encoder, "_TEXTS_BEFORE_LANES", 0)
    while_setting_up = encoder.encode(texts)
    calls, run = [], _lanes.Lanes.__call__
    monkeypatch.setattr(_lanes.Lanes, "__call__", lambda *given: calls.append(1) or run(*given))
    together = encoder.encode(texts)

    assert len(calls) == 10
    for vectors in (while_setting_up, together):
        assert all(np.array_equal(*pair) for pair in zip(alone, vectors, strict=True))
