"""The vectors of dossiers' texts, which would otherwise be made again by every scan."""

from collections.abc import Sequence

import numpy as np

from scout_core import Workspace, canonical_json, sha256
from scout_store_sql.api import SqlStore

from ._embedder import Embedder
from ._encoder import Vectors
from ._text_table import TextVectors

_FLOAT = np.dtype("<f4")


def stored_vectors(workspace: Workspace, embedder: Embedder, texts: Sequence[str]) -> Vectors:
    """`embedder.embed(texts)`, with each text embedded once for good.

    Never give it a post's text: erasure does not reach these.
    """
    if not (texts and isinstance(store := workspace.store, SqlStore)):
        return embedder.embed(texts)
    model = sha256(canonical_json(dict(embedder.pins)))
    digests = {text: sha256(model + text)[:32] for text in texts}

    def load() -> dict[str, bytes]:
        return dict(store.db.rows_in(TextVectors.select(), TextVectors.digest, digests.values()))

    stored = load()
    if missing := [text for text, digest in digests.items() if digest not in stored]:
        made = zip(missing, embedder.embed(missing).astype(_FLOAT), strict=True)
        fresh = {digests[text]: vector.tobytes() for text, vector in made}
        with store.transaction():
            stored = load()  # Another process may have stored some while the model ran.
            rows = [{"digest": key, "vector": fresh[key]} for key in fresh if key not in stored]
            store.db.insert_many(TextVectors, rows)
        stored |= fresh
    return np.stack([np.frombuffer(stored[digests[text]], _FLOAT) for text in texts])
