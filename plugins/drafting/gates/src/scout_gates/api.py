"""The content gate as pure functions. `workspace.platform(name)` gives the platform."""

from ._content import check_draft
from ._pasted import CheckedText, check_text
from ._prohibitions import check_prohibitions
from ._rate import RateSettings

__all__ = ["CheckedText", "RateSettings", "check_draft", "check_prohibitions", "check_text"]
