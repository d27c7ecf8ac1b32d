"""The hashes by which posts and authors are found, so that no index holds an id or a name."""

from scout_core import sha256


def fingerprint(platform: str, native_id: str) -> str:
    return sha256(f"{platform}\0{native_id}")[:32]


def name_key(author: str) -> str:
    """It is the same for `@Ada` and `ada`."""
    return sha256(author.lstrip("@").casefold())[:16]
