"""The baseline: what a keyword alert would show."""

from collections.abc import Sequence

from scout_core import Case, Hits, Judgment, Workspace, log

_MISS = Judgment(0, False, reason="It has none of the keywords.")


class KeywordJudge:
    def __init__(self, _: Workspace) -> None:
        self._warned: set[str] = set()

    def judge(self, cases: Sequence[Case]) -> list[Judgment]:
        bare = {case.dossier.project for case in cases if not case.dossier.keywords}
        for project in sorted(bare - self._warned):
            log.warning("%s has no keywords, so the keywords evaluator finds it nothing", project)
        self._warned |= bare
        return [_judgment(case.hits) for case in cases]


def _judgment(hits: Hits) -> Judgment:
    if hits.keywords:
        return Judgment(1, True, reason=f"It mentions {', '.join(hits.keywords)}.")
    if hits.weak_keywords:
        words = ", ".join(hits.weak_keywords)
        return Judgment(0.25, False, reason=f"It mentions {words}, which proves nothing alone.")
    return _MISS
