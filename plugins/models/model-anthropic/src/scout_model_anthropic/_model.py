"""Anthropic's Messages API."""

import re
from collections.abc import Mapping
from typing import Any

from attrs import evolve

from scout_chat.api import HttpModel, ModelSettings, Outcome, Prompt, Reply, Tokens
from scout_core import Workspace

_VERSION = "2026-10-21"
_DENIED = re.compile(r"credit balance|usage limit|spend[ _]limit|workspace-id", re.IGNORECASE)
_OVERFLOW = re.compile(r"prompt is too long|exceeds? (the )?context", re.IGNORECASE)
_STOPS = {
    "end_turn": Outcome.ANSWERED,
    "max_tokens": Outcome.CUT_OFF,
    "model_context_window_exceeded": Outcome.CUT_OFF,
    "refusal": Outcome.REFUSED,
}


class Anthropic(HttpModel):
    default_url = "https://api.anthropic.com"
    default_key_env = "ANTHROPIC_API_KEY"
    path = "/v1/messages"
    models_path = "/v1/models"

    def __init__(self, workspace: Workspace, settings: ModelSettings) -> None:
        # Anthropic's SDKs take the address without /v1, and OpenAI's with it. Either will do.
        super().__init__(
            workspace, evolve(settings, url=settings.url.rstrip("/").removesuffix("/v1"))
        )

    def headers(self, key: str) -> dict[str, str]:
        return {"anthropic-version": _VERSION} | ({"x-api-key": key} if key else {})

    def body(self, prompt: Prompt) -> dict[str, Any]:
        output: dict[str, Any] = {"format": {"type": "json_schema", "schema": prompt.schema}}
        if self.settings.reasoning_effort:
            output["effort"] = self.settings.reasoning_effort
        return {
            "model": self.settings.name,
            "max_tokens": self.settings.max_output_tokens,
            "system": [
                {"type": "text", "text": prompt.system, "cache_control": {"type": "ephemeral"}}
            ],
            "messages": [{"role": "user", "content": prompt.user}],
            "output_config": output,
        }

    def read(self, data: Any) -> Reply:
        stop = data["stop_reason"].lower()
        if stop not in _STOPS:
            return Reply(Outcome.ERROR, f"it stopped with {stop}")
        texts = (block["text"] for block in data["content"] if block["type"] == "text")
        return Reply(_STOPS[stop], "".join(texts))

    def tokens(self, usage: Any) -> Tokens:
        read = usage.get("cache_read_input_tokens") or 0
        written = usage.get("cache_creation_input_tokens") or 0
        return Tokens(usage["input_tokens"] + read + written, usage["output_tokens"], read, written)

    def diagnose(self, error: Mapping[str, Any]) -> Outcome | None:
        told = f"{error.get('message')} {error.get('details')}"
        if _DENIED.search(told):
            return Outcome.DENIED
        return Outcome.TOO_LONG if _OVERFLOW.search(told) else None
