"""The public names of the embedding plugin."""

from ._embedder import Embedder
from ._encoder import Vectors

__all__ = ["Embedder", "Vectors"]
