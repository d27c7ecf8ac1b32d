"""For Scout's own plugins. Nothing here is public, or kept from one release to the next."""

from ._calibration import Calibration, Hyperparameters, calibration_path
from ._encoder import means
from ._fitting import Labelled, draws_of, fit_judge
from ._judge import judge_of
from ._profile import Profile
from ._profiles import lend_profiles
from ._reader import Reader
from ._stages import probability
from ._wording import stems

__all__ = [
    "Calibration",
    "Hyperparameters",
    "Labelled",
    "Profile",
    "Reader",
    "calibration_path",
    "draws_of",
    "fit_judge",
    "judge_of",
    "lend_profiles",
    "means",
    "probability",
    "stems",
]
