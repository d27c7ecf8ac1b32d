"""For plugins that apply an edit or a grade to the posts that are already stored."""

from ._previewing import Previewed, may_cost_money, preview_rescore
from ._rescoring import Rescored, rescore

__all__ = ["Previewed", "Rescored", "may_cost_money", "preview_rescore", "rescore"]
