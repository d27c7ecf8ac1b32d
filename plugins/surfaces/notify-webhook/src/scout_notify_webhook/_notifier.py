"""Posts a message as JSON, signed as https://www.standardwebhooks.com specifies."""

import hmac
import json
from base64 import b64decode, b64encode
from contextlib import suppress

from attrs import frozen

from scout_core import ConfigError, Workspace
from scout_http.api import secret_from
from scout_notify.api import Message, NotifierSettings, SecretAddress

_SECRET = "`whsec_` and then 24 to 64 random bytes in base64, as `openssl rand -base64 32` prints"


@frozen(kw_only=True)
class WebhookSettings(NotifierSettings):
    url_env: str = "SCOUT_WEBHOOK_URL"
    secret_env: str = "SCOUT_WEBHOOK_SECRET"


class Webhook:
    def __init__(self, workspace: Workspace, settings: WebhookSettings) -> None:
        # Each attempt needs a timestamp of its own, so the outbox makes them all.
        self._address = SecretAddress("the webhook", settings.url_env, final=[410], attempts=1)
        secrets = secret_from(settings.secret_env, _SECRET).split()
        self._keys = [_key(secret, settings.secret_env) for secret in secrets]
        self._now = workspace.now

    def send(self, message: Message) -> None:
        event = {
            "type": f"scout.{message.kind}",
            "timestamp": message.created_at.isoformat().replace("+00:00", "Z"),
            "data": {
                "total": message.digest.total,
                # A receiver acts on `draft`, so a correction takes the place of what it corrects.
                "posts": [{**row, "draft": row.correction or row.draft} for row in message.rows],
                "links": {
                    entry.id: entry.scout_url for _, entry in message.entries if entry.scout_url
                },
                "notices": message.digest.notices,
            },
        }
        body, sent = json.dumps(event).encode(), int(self._now().timestamp())
        headers = {
            "content-type": "application/json",
            "webhook-id": message.id,
            "webhook-timestamp": str(sent),
            "webhook-signature": " ".join(sign(key, message.id, sent, body) for key in self._keys),
        }
        self._address.post(content=body, headers=headers)


def sign(key: bytes, id: str, timestamp: int, body: bytes) -> str:
    signature = hmac.digest(key, f"{id}.{timestamp}.".encode() + body, "sha256")
    return f"v1,{b64encode(signature).decode()}"


def _key(secret: str, variable: str) -> bytes:
    encoded = secret.removeprefix("whsec_").rstrip("=")
    with suppress(ValueError):
        if 24 <= len(key := b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)) <= 64:
            return key
    raise ConfigError(f"{variable} must hold {_SECRET}")
