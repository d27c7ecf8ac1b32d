"""A bundle on disk: its manifest and seal, and how a whole folder appears at once."""

import hashlib
import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from scout_core import ConfigError

MANIFEST = "bundle-manifest.json"
SEAL = "manifest.sha256"
REDACTIONS = "redactions.json"
MAX_BYTES = 10_000_000

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}")


def is_artifact_name(name: str) -> bool:
    """A bundle is flat, so no name that leads elsewhere is one."""
    return bool(_NAME.fullmatch(name)) and name not in (MANIFEST, SEAL)


def sha256_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def json_text(value: object) -> str:
    return json.dumps(value, indent=2, sort_keys=True) + "\n"


def seal_of(manifest: bytes, artifacts: Mapping[str, str]) -> bytes:
    """What `sha256sum` would print, so that it can check a bundle too."""
    hashes = [(MANIFEST, sha256_of(manifest)), *sorted(artifacts.items())]
    return "".join(f"{sha256}  {name}\n" for name, sha256 in hashes).encode()


def sealed(files: Mapping[str, bytes], header: Mapping[str, Any]) -> dict[str, bytes]:
    artifacts = {name: sha256_of(content) for name, content in files.items()}
    manifest = json_text({**header, "artifacts": artifacts}).encode()
    return {**files, MANIFEST: manifest, SEAL: seal_of(manifest, artifacts)}


def read_json(path: Path, advice: str) -> Any:
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise ConfigError(f"{path}: larger than the limit of 10 MB")
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ConfigError(f"{path}: not JSON ({error}). {advice}") from error


def check_free(output: Path, *, force: bool) -> bool:
    """Whether a bundle is there to be replaced. Anything else in the way is refused."""
    if output.resolve() == Path.cwd():
        raise ConfigError("a bundle cannot replace the current folder; give --output a new one")
    if not (found := {path.name for path in output.iterdir()} if output.exists() else set()):
        return False
    listed: set[str] = set()
    with suppress(ConfigError, OSError, KeyError, TypeError):
        listed = {MANIFEST, SEAL, *read_json(output / MANIFEST, "")["artifacts"]}
    if strangers := sorted(found - listed):
        raise ConfigError(
            f"{output} holds {strangers[0]}, which is no part of a bundle, so even --force will "
            "not replace it. Give --output a new folder."
        )
    if not force:
        raise ConfigError(f"{output} holds a bundle; pass --force to replace it")
    return True


def write_folder(output: Path, files: Mapping[str, bytes], *, force: bool) -> None:
    """Write beside `output`, then rename. If anything fails, what was there still is."""
    (target := output.resolve()).parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".scout-bundle-", dir=target.parent) as aside:
        (new := Path(aside, "new")).mkdir()
        old = Path(aside, "old")
        for name, content in files.items():
            with (new / name).open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        check_free(output, force=force)  # Again, since an audit can take minutes.
        try:
            if target.exists():
                target.rename(old)
            new.rename(target)
        finally:
            if old.exists() and not target.exists():
                old.rename(target)
