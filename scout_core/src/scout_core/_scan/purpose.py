"""Why a scan runs, and what plugins may conclude from that."""

from enum import StrEnum, auto
from typing import Self


class Purpose(StrEnum):
    """Any other name is the purpose of a trial, such as a comparison, and has none of these."""

    SCAN = auto()
    WATCH = auto()
    RESCORE = auto()

    @classmethod
    def _missing_(cls, value: object) -> Self:
        trial = str.__new__(cls, value)
        trial._name_ = trial._value_ = str(value)
        return trial

    @property
    def is_production(self) -> bool:
        """Whether it judges posts as they arrive, rather than again or for a trial."""
        return self in (Purpose.SCAN, Purpose.WATCH)

    @property
    def is_continuous(self) -> bool:
        """Whether another follows at once, in a process that calls `scout_tick` meanwhile."""
        return self is Purpose.WATCH

    @property
    def refreshes_scores(self) -> bool:
        """Whether it can change the score of a post without adding an evaluation."""
        return self is Purpose.RESCORE
