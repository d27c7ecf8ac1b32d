"""Facts are embedded once, and not by every scan."""

import numpy as np

from scout_embedding import EMBEDDER
from scout_embedding._encoder import Encoder
from scout_embedding.api import stored_vectors


def test_a_later_scan_embeds_only_the_facts_that_are_new(scout, model, monkeypatch):
    facts = [{"id": "a", "text": "Fact one.", "questions": ["Fact, is there one?"]}]
    scout.configure(relevance="embedding", embedding={"model": model})
    scout.dossier(facts=facts)
    assert scout.scan("acme?")["relevant"] == 1
    texts, tokens = [], Encoder.tokens
    monkeypatch.setattr(Encoder, "tokens", lambda e, text: texts.append(text) or tokens(e, text))
    scout.dossier(facts=[*facts, {"id": "b", "text": "Fact two."}])
    assert scout.scan("Is acme any good?")["relevant"] == 1
    assert [text for text in texts if text.startswith("Fact")] == ["Fact two."]


def test_a_stored_vector_equals_a_fresh_one(scout, model):
    scout.configure(embedding={"model": model})
    workspace, texts = scout.open(), ["one", "two", "one"]
    embedder = workspace.get(EMBEDDER, "embedding")
    stored_vectors(workspace, embedder, ["two"])
    for _ in range(2):
        assert np.array_equal(stored_vectors(workspace, embedder, texts), embedder.embed(texts))
