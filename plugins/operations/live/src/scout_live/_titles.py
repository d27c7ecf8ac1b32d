"""Names a source as its owner wrote it, without any secret that its address may hold."""

import re

from scout_core import SourceSettings

_ADDRESS = re.compile(r"(\w+://)([^/?#]*@)?([^/?#]*)([^?#]*)(.*)", re.DOTALL)
_TOKEN = re.compile(r"(?=\w*\d)\w{16,}|(?=[\w-]*[A-Z])[\w-]{20,}")
_HARMLESS_PARAMETER = re.compile(r"(?i)q|query|search|tags?|tagnames|sort|order|format|type|lang")


def shown_address(text: str) -> str:
    """An address with "…" for a login, and for whatever may be a token. Other text is unchanged."""
    if not (found := _ADDRESS.fullmatch(text)):
        return text
    scheme, login, host, path, rest = found.groups()

    def parameter(pair: re.Match[str]) -> str:
        is_harmless = _HARMLESS_PARAMETER.fullmatch(pair[1]) and pair[2]
        return pair[0] if is_harmless else f"{pair[1]}=…" if pair[2] else "…"

    rest = re.sub(r"([^?&#=]+)(=[^&#]*)?", parameter, rest)
    return f"{scheme}{'…@' if login else ''}{host}{_TOKEN.sub('…', path)}{rest}"


def title_of(settings: SourceSettings) -> str:
    """The `name` that it was given, or else its address, or else its plugin."""
    is_made_up = re.fullmatch(
        rf"{re.escape(settings.plugin)}(@\S+)?(-[0-9a-f]{{6}})*", settings.name
    )
    return shown_address(settings.url) if is_made_up and settings.url else settings.name
