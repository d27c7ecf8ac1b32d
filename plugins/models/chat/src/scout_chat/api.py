"""These names are for plugins that offer a chat model or use one."""

from ._http_model import HttpModel
from ._protocol import ChatModel, Outcome, Prompt, Reply, Tokens
from ._settings import Models, ModelSettings, Price

__all__ = [
    "ChatModel", "HttpModel", "ModelSettings", "Models", "Outcome", "Price", "Prompt", "Reply",
    "Tokens",
]  # fmt: skip
