"""For plugins that score a judge's answers against labels."""

from ._folders import read_folders
from ._metrics import Interval, Metrics, Outcome, measure, paired_bootstrap

__all__ = ["Interval", "Metrics", "Outcome", "measure", "paired_bootstrap", "read_folders"]
