"""What a notifier is written with."""

from ._captions import byline, footnote, shown
from ._fitting import clip, fitting, length
from ._notifier import DeliveryError, Message, Notifier
from ._settings import NotifierSettings
from ._webhook import SecretAddress

__all__ = [
    "DeliveryError", "Message", "Notifier", "NotifierSettings", "SecretAddress", "byline", "clip",
    "fitting", "footnote", "length", "shown",
]  # fmt: skip
