"""What other plugins may use."""

from ._client import Client, Stopped
from ._replies import Failure, Reply
from ._secrets import secret_from

__all__ = ["Client", "Failure", "Reply", "Stopped", "secret_from"]
