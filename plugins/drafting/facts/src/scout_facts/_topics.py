"""What a post can be about: one of the dossier's facts, or one of its known gaps."""

import re

from scout_core import Dossier, Fact, KnownGap

type Topic = Fact | KnownGap


def texts_of(topic: Topic) -> list[str]:
    """List what it says, and how people ask about it."""
    if isinstance(topic, KnownGap):
        return [topic.question]
    return list(dict.fromkeys([topic.text, *topic.questions]))


def name_pattern(dossier: Dossier) -> re.Pattern[str]:
    """Finds the project's name, which would make every post about it look like every fact."""
    names = sorted({dossier.title, dossier.project}, key=len, reverse=True)
    return re.compile(rf"(?i)(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)")
