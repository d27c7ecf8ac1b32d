"""Defines the kind `CHAT` for chat models. The other public names are in `api`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scout_core import Kind, hookimpl

if TYPE_CHECKING:
    from ._protocol import ChatModel

__all__ = ["CHAT"]

CHAT: Kind[ChatModel] = Kind("model", "chat")
"""The factory also takes the `ModelSettings`. It contacts no server, and needs no key yet."""


@hookimpl
def scout_sections() -> dict[str, str]:
    return {"model": f"{__name__}._settings:Models"}
