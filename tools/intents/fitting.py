"""Multinomial logistic regression, in which a label may allow several classes."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from scout_core import Workspace
from scout_embedding import EMBEDDER
from scout_intents import INTENTS
from scout_intents._features import BUCKETS, features
from scout_intents._model import Model, softmax

# These, and the lengths of the groups of features, were chosen by cross-validation on the
# training sets. A longer vector is penalised less.
_PENALTY = 0.7
_VECTOR_LENGTHS = np.array([2.2, 1.2], np.float32)  # For each form of post.
_ITERATIONS = 60


def embedded(texts):
    """The default model's vector for each text, and that model's hash."""
    with TemporaryDirectory() as folder, Workspace(Path(folder)) as workspace:
        embedder = workspace.get(EMBEDDER, "embedding")
        vectors = dict(zip(texts, embedder.embed(texts), strict=True))
        return vectors, embedder.pins["embedding_sha256"]


def inputs(examples, vectors=None):
    """What a `Model` takes. Without `vectors`, it is for a model of words alone."""
    rows = [vectors[each.text] if vectors else () for each in examples]
    return [features(each.text, each.names) for each in examples], np.array(rows, np.float32)


def fit(examples, vectors=None):
    found, rows = inputs(examples, vectors)
    buckets, values, forms = map(np.hstack, zip(*found, strict=True))
    dense = np.hstack([rows * (forms == n)[:, None] * _VECTOR_LENGTHS[n] for n in (0, 1)])
    starts = np.cumsum([0, *(len(each.buckets) for each in found)])
    words = csr_array((values, buckets, starts), shape=(len(found), BUCKETS))
    allowed = np.array([[intent in each.intents for intent in INTENTS] for each in examples])
    counts = np.array([[each.weight] for each in examples], np.float32)

    def loss_and_gradient(flat):
        weights = flat.reshape(-1, len(INTENTS)).astype(np.float32)
        chances = softmax(words @ weights[:BUCKETS] + dense @ weights[BUCKETS:])
        right = (chances * allowed).sum(axis=1, keepdims=True)
        errors = counts * (chances - chances * allowed / right)
        loss = -(counts * np.log(right)).sum(dtype=float) + _PENALTY / 2 * flat @ flat
        return loss, np.vstack([words.T @ errors, dense.T @ errors]).ravel() + _PENALTY * flat

    start = np.zeros((BUCKETS + dense.shape[1]) * len(INTENTS))
    options = {"maxiter": _ITERATIONS, "maxcor": 4}
    best = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=options)
    weights = best.x.reshape(-1, len(INTENTS)).astype(np.float32)
    by_form = weights[BUCKETS:].reshape(2, rows.shape[1], len(INTENTS))
    return Model(weights[:BUCKETS], by_form * _VECTOR_LENGTHS[:, None, None])
