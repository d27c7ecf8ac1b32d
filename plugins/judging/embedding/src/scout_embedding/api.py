"""The public names of the embedding plugin."""

from ._calibration import fitted_weights
from ._embedder import Embedder
from ._encoder import Vectors
from ._judge import Adjustment, Learner
from ._texts import stored_vectors

__all__ = ["Adjustment", "Embedder", "Learner", "Vectors", "fitted_weights", "stored_vectors"]
