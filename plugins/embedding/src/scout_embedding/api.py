"""The public names of the embedding plugin."""

from ._embedder import Embedder
from ._encoder import Vectors
from ._judge import Adjustment, Learner

__all__ = ["Adjustment", "Embedder", "Learner", "Vectors"]
