"""Writes new values as YAML. A text always takes one line, so it can stand at any indent."""

import json
import re
import sys
from collections.abc import Mapping
from typing import Any

import yaml
from attrs import frozen

_NUMBER_OR_FLAG = re.compile(r"true|false|(0|[1-9][0-9]{0,8})(\.[0-9]*[1-9])?")


@frozen
class Writer:
    comments: Mapping[str, str]
    is_json: bool
    """A file that was JSON stays JSON."""

    def inline(self, value: Any, *, in_flow: bool = True, quote: str | None = None) -> str:
        if isinstance(value, list):
            return f"[{', '.join(map(self.inline, value))}]"
        if isinstance(value, dict):
            return f"{{{', '.join(self.flow_entry(*pair) for pair in value.items())}}}"
        if value is None or (not quote and _NUMBER_OR_FLAG.fullmatch(value)):
            return value or "null"
        if self.is_json and value.isprintable():
            return json.dumps(value, ensure_ascii=False)
        if in_flow and value.endswith(tuple(".!?…。！？”’)\"'")):
            quote = quote or '"'  # Unquoted, a sentence could pass for the end of the item before.
        text = yaml.safe_dump(
            [value],
            default_style=quote if value.isprintable() else '"',
            default_flow_style=in_flow,
            allow_unicode=True,
            width=sys.maxsize,
        )
        return text[1:-2] if in_flow else text[2:-1]

    def flow_entry(self, key: str | None, value: Any) -> str:
        return ("" if key is None else f"{self.inline(key)}: ") + self.inline(value)

    def block_entry(self, key: str | None, value: Any) -> list[str]:
        """The lines of a key and its value, or of a list's item if there is no key."""
        lead = "-" if key is None else f"{self.inline(key)}:"
        if not value or isinstance(value, str):
            comment = self.comment(value) if key is None else ""
            return [f"{lead} {self.inline(value, in_flow=False)}{comment and '  '}{comment}"]
        lines = [f"  {line}" for line in self.block(value)]
        return [lead + lines[0][1:], *lines[1:]] if key is None else [lead, *lines]

    def block(self, value: Any) -> list[str]:
        pairs = value.items() if isinstance(value, dict) else ((None, item) for item in value)
        return [line for pair in pairs for line in self.block_entry(*pair)]

    def comment(self, item: Any) -> str:
        """The comment that goes with a list's item, if any."""
        given = self.comments.get(item, "") if isinstance(item, str) and not self.is_json else ""
        text = "".join(filter(str.isprintable, " ".join(given.split()))).strip()
        return text and f"# {text}"
