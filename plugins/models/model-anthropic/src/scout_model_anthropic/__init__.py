"""The chat model `anthropic`."""

from scout_chat import CHAT
from scout_core import Component, hookimpl


@hookimpl
def scout_components() -> list[Component]:
    summary = "Anthropic's Messages API."
    return [Component(CHAT, "anthropic", "1", f"{__name__}._model:Anthropic", summary)]
