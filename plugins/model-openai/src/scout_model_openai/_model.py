"""Chat completions, as OpenAI defines them and other servers vary them."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from scout_chat.api import HttpModel, Outcome, Prompt, Reply, Tokens

_OLLAMA_PORT = 11434
_OVERFLOW = re.compile(r"context[ _](length|size|window)", re.IGNORECASE)


class OpenAi(HttpModel):
    default_url = "https://api.openai.com/v1"
    default_key_env = "OPENAI_API_KEY"
    path = "/chat/completions"
    models_path = "/models"

    def headers(self, key: str) -> dict[str, str]:
        return {"Authorization": f"Bearer {key}"} if key else {}

    def body(self, prompt: Prompt) -> dict[str, Any]:
        # OpenAI's reasoning models refuse the old name, and Ollama ignores the new one.
        legacy = self.settings.legacy_max_tokens
        if legacy is None:
            legacy = urlsplit(self.url).port == _OLLAMA_PORT
        return {
            "model": self.settings.name,
            "messages": [
                {"role": "system", "content": prompt.system},
                {"role": "user", "content": prompt.user},
            ],
            "max_tokens" if legacy else "max_completion_tokens": self.settings.max_output_tokens,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "answer", "strict": True, "schema": prompt.schema},
            },
        }

    def read(self, data: Any) -> Reply:
        choice = data["choices"][0]
        finish = choice.get("finish_reason")
        if finish == "error" or choice.get("error"):
            return Reply(Outcome.ERROR, (choice.get("error") or {}).get("message", ""))
        message = choice["message"]
        if message.get("refusal") or finish == "content_filter":
            return Reply(Outcome.REFUSED, message.get("refusal") or "its content filter stopped it")
        if finish == "length":
            return Reply(Outcome.CUT_OFF)
        return Reply(Outcome.ANSWERED, message["content"] or "")

    def tokens(self, usage: Any) -> Tokens:
        cached = (usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0
        return Tokens(usage["prompt_tokens"], usage["completion_tokens"], cached)

    def diagnose(self, error: Mapping[str, Any]) -> Outcome | None:
        told = [str(error.get(key)) for key in ("type", "code", "message")]
        if "insufficient_quota" in told:
            return Outcome.DENIED
        if any(map(_OVERFLOW.search, told)):
            return Outcome.TOO_LONG
        # OpenRouter's moderation answers 403, which is about one post and not about the key.
        if isinstance(metadata := error.get("metadata"), dict) and "flagged_input" in metadata:
            return Outcome.REFUSED
        return None
