from importlib.util import find_spec

import numpy as np
import pytest

from scout_embedding import EMBEDDER

pytestmark = [
    pytest.mark.model,
    pytest.mark.skipif(not find_spec("scout_sentence_transformers"), reason="it is not installed"),
]

TEXTS = ["Does AcmeDB run without a server?", "¿Cómo hago una copia de seguridad?", "数据库很慢"]


@pytest.mark.parametrize(
    ("name", "prefix"),
    [
        ("intfloat/e5-small-v2", "query: "),
        ("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", ""),
    ],
)
def test_vectors_are_those_of_the_library(scout, name, prefix):
    from sentence_transformers import SentenceTransformer

    scout.configure(embedding={"model": name})
    found = scout.open().get(EMBEDDER, "embedding").embed(TEXTS)
    wanted = SentenceTransformer(name).encode(TEXTS, prompt=prefix, normalize_embeddings=True)
    np.testing.assert_allclose(found, wanted, atol=1e-3)
