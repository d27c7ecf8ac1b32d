"""Chat completions, as OpenAI defines them and other servers vary them."""

import json
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from scout_chat.api import HttpModel, Outcome, Prompt, Reply, Tokens

_OLLAMA_PORT = 11434
_LEGACY_HOSTS = ("api.deepseek.com", "api.mistral.ai")
_NO_SUCH_FIELD = re.compile(r"extra|unknown|unrecogni|unsupported|not supported", re.IGNORECASE)
_FINISHES = {
    "length": Outcome.CUT_OFF,
    "model_length": Outcome.CUT_OFF,  # Mistral
    "error": Outcome.ERROR,
    "aborted": Outcome.ERROR,  # DeepSeek, like the next
    "insufficient_system_resource": Outcome.ERROR,
}
# What an error's type, code or message says, where its status is only 400 or 429.
_SIGNS = {
    Outcome.DENIED: r"^(insufficient_quota|invalid_model|model_decommissioned)$|valid API key",
    Outcome.TOO_LONG: r"context[ _](length|size|window)|maximum (model length|number of tokens al)",
    Outcome.REFUSED: r"^content_filter$",
    Outcome.MALFORMED: r"^json_validate_failed$",
}


class OpenAi(HttpModel):
    default_url = "https://api.openai.com/v1"
    default_key_env = "OPENAI_API_KEY"
    path = "/chat/completions"
    models_path = "/models"

    def headers(self, key: str) -> dict[str, str]:
        return {"Authorization": f"Bearer {key}"} if key else {}

    def body(self, prompt: Prompt) -> dict[str, Any]:
        # OpenAI's reasoning models refuse the old name, and Ollama and DeepSeek ignore the new.
        legacy = self.settings.legacy_max_tokens
        if legacy is None:
            address = urlsplit(self.url)
            legacy = address.port == _OLLAMA_PORT or address.hostname in _LEGACY_HOSTS
        effort = self.settings.reasoning_effort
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
        } | ({"reasoning_effort": effort} if effort else {})

    def simplified(self, body: dict[str, Any], objection: str) -> dict[str, Any] | None:
        """Servers word a refusal of `response_format` in many ways, so any refusal is taken so."""
        body, limit = dict(body), "max_completion_tokens"
        if limit in body and limit in objection and _NO_SUCH_FIELD.search(objection):
            body["max_tokens"] = body.pop(limit)
            return body
        if not (form := body.pop("response_format", None)):
            return None
        if form["type"] == "json_schema":
            system, user = body["messages"]
            schema = json.dumps(form["json_schema"]["schema"], separators=(",", ":"))
            rules = f"{system['content']}\n\nReply with only JSON that fits this schema: {schema}"
            body["messages"] = [system | {"content": rules}, user]
            body["response_format"] = {"type": "json_object"}
        return body

    def read(self, data: Any) -> Reply:
        choice = data["choices"][0]
        finish = choice.get("finish_reason")
        if error := choice.get("error"):
            return Reply(Outcome.ERROR, error.get("message", ""))
        if finish in _FINISHES:
            return Reply(_FINISHES[finish], f"it stopped with {finish}")
        if finish == "content_filter":
            return Reply(Outcome.REFUSED, "its content filter stopped it")
        if refusal := choice["message"].get("refusal"):
            return Reply(Outcome.REFUSED, refusal)
        content = choice["message"]["content"] or ""
        if isinstance(content, list):  # Mistral's reasoning models send their thinking too.
            content = "".join(part["text"] for part in content if part["type"] == "text")
        return Reply(Outcome.ANSWERED, content)

    def tokens(self, usage: Any) -> Tokens:
        prompt, details = usage["prompt_tokens"], usage.get("prompt_tokens_details") or {}
        cached = details.get("cached_tokens") or usage.get("prompt_cache_hit_tokens") or 0
        # Some servers count thinking, which is billed as output, only in the total.
        output = max(usage["completion_tokens"], (usage.get("total_tokens") or 0) - prompt)
        return Tokens(prompt, output, cached)

    def diagnose(self, error: Mapping[str, Any]) -> Outcome | None:
        told = [str(error.get(key)) for key in ("type", "code", "message")]
        for outcome, sign in _SIGNS.items():
            if any(re.search(sign, each, re.IGNORECASE) for each in told):
                return outcome
        # OpenRouter's moderation answers 403, which is about one post and not about the key.
        if isinstance(metadata := error.get("metadata"), dict) and "flagged_input" in metadata:
            return Outcome.REFUSED
        return None
