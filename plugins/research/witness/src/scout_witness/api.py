"""For plugins that offer a house, or a request process."""

from ._declaration import Declaration, Horizon
from ._protocols import (
    Consequence,
    House,
    HouseFault,
    Outcome,
    Reply,
    Request,
    RequestProcess,
    Round,
    Setting,
)
from ._state import File, State

__all__ = [
    "Consequence", "Declaration", "File", "Horizon", "House", "HouseFault", "Outcome", "Reply",
    "Request", "RequestProcess", "Round", "Setting", "State",
]  # fmt: skip
