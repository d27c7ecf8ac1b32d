"""These names are for writing a notifier, and for sending a burst or a sample."""

from ._bursts import queue_burst
from ._captions import byline, footnote, shown
from ._delivery import send_sample
from ._fitting import clip, fitting, length
from ._notifier import DeliveryError, Message, Notifier
from ._settings import NotifierSettings, notifiers
from ._webhook import SecretAddress

__all__ = [
    "DeliveryError", "Message", "Notifier", "NotifierSettings", "SecretAddress", "byline", "clip",
    "fitting", "footnote", "length", "notifiers", "queue_burst", "send_sample", "shown",
]  # fmt: skip
