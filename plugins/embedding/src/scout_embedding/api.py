"""The public names of the embedding plugin."""

from ._embedder import Embedder
from ._encoder import Vectors
from ._judge import Adjustment, Learner
from ._reader import Reader
from ._wording import stems

__all__ = ["Adjustment", "Embedder", "Learner", "Reader", "Vectors", "stems"]
