"""For plugins that score a judge's answers against labels."""

from ._folders import Labelled, read_folders
from ._metrics import Interval, Metrics, Outcome, measure, paired_bootstrap

__all__ = [
    "Interval", "Labelled", "Metrics", "Outcome", "measure", "paired_bootstrap", "read_folders",
]  # fmt: skip
