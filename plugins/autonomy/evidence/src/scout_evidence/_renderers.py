"""The formats of a bundle. Each sees only what redaction left."""

from typing import Any

from attrs import asdict
from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from scout_core import Workspace, plural

from ._bundle import Bundle
from ._files import REDACTIONS, json_text
from ._parts import AUDIT
from ._redaction import is_marker

_TEMPLATES = Environment(
    loader=PackageLoader("scout_evidence"),
    autoescape=select_autoescape(),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.tests["stripped"] = is_marker
_TEMPLATES.filters |= {
    "plural": plural,
    "words": lambda name: str(name).replace("_", " "),
    "minute": lambda stamp: stamp[:16].replace("T", " "),
}


def _fill(template: str, bundle: Bundle) -> str:
    names: dict[str, Any] = asdict(bundle, recurse=False) | {"audit": bundle.documents[AUDIT]}
    return _TEMPLATES.get_template(template).render(names)


class _Format:
    def __init__(self, _: Workspace) -> None:
        pass


class Json(_Format):
    def render(self, bundle: Bundle) -> dict[str, str]:
        records = {REDACTIONS: [asdict(each) for each in bundle.redactions]}
        return {name: json_text(each) for name, each in {**bundle.documents, **records}.items()}


class Markdown(_Format):
    def render(self, bundle: Bundle) -> dict[str, str]:
        return {"audit.md": _fill("audit.md", bundle)}


class Html(_Format):
    """It runs no script and loads nothing."""

    def render(self, bundle: Bundle) -> dict[str, str]:
        return {"bundle.html": _fill("bundle.html", bundle)}
