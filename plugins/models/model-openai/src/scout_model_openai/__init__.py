"""The chat model `openai`."""

from scout_chat import CHAT
from scout_core import Component, hookimpl


@hookimpl
def scout_components() -> list[Component]:
    summary = "Any OpenAI-compatible server: OpenAI, Ollama, llama.cpp, OpenRouter."
    return [Component(CHAT, "openai", "1", f"{__name__}._model:OpenAi", summary)]
