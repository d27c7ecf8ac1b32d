"""The workspace's secret, from which every salt is derived. It is in no bundle and no database."""

import hmac
import os
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from attrs import frozen

from scout_core import ConfigError, Workspace

_BYTES = 32


@frozen(repr=False)
class Key:
    _secret: bytes

    @property
    def id(self) -> str:
        """Tells one key from another, and nothing more."""
        return self._derive("key").hex()[:16]

    def bundle_id(self, content: str) -> str:
        """Bundles that differ have different ids, and so share no salt."""
        return self._derive(f"id:{content}").hex()[:32]

    def secret_of(self, bundle_id: str) -> bytes:
        return self._derive(f"salt:{bundle_id}")

    def _derive(self, purpose: str) -> bytes:
        return hmac.digest(self._secret, purpose.encode(errors="surrogatepass"), "sha256")


def key_path(workspace: Workspace) -> Path:
    return workspace.root / ".scout" / "evidence.key"


def read_key(workspace: Workspace) -> Key:
    path, secret = key_path(workspace), b""
    with suppress(ValueError):
        secret = bytes.fromhex(path.read_text(encoding="utf-8-sig"))
    if len(secret) != _BYTES:
        raise ConfigError(
            f"{path}: expected {_BYTES * 2} hexadecimal digits. Restore it, or delete it to get a "
            "new key, which can prove nothing about earlier bundles."
        )
    return Key(secret)


def make_or_read_key(workspace: Workspace) -> Key:
    if not (path := key_path(workspace)).exists():
        path.parent.mkdir(exist_ok=True)
        # Only its owner can read such a file. A link is made whole, and loses to an earlier one.
        with NamedTemporaryFile("w", dir=path.parent, encoding="ascii") as file:
            print(secrets.token_hex(_BYTES), file=file, flush=True)
            os.fsync(file.fileno())
            with suppress(FileExistsError):
                path.hardlink_to(file.name)
    return read_key(workspace)
