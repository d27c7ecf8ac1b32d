"""`author_rate`: nobody gets more than a few replies a week."""

from datetime import timedelta

from attrs import field, frozen, validators

from scout_core import Case, Draft, Violation, Workspace, plural

_WINDOW = timedelta(days=7)


@frozen(kw_only=True)
class RateSettings:
    weekly_cap: int = field(default=1, validator=validators.ge(1))


class RateGate:
    """The cap holds across processes, because a scan counts and surfaces under one write lock."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._cap = workspace.section(RateSettings).weekly_cap

    def check(self, case: Case, draft: Draft) -> list[Violation]:
        since = self._workspace.now() - _WINDOW
        count = self._workspace.store.surfaced_by_author(case.post, case.dossier.project, since)
        if count < self._cap:
            return []
        message = (
            f"This author has had {plural(count, 'draft')} in the last 7 days, "
            f"and the cap is {self._cap}."
        )
        return [Violation("author_rate", message)]
