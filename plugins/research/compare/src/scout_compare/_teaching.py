"""Simulates an operator who grades in rounds, to show what an evaluator gains from grades."""

from collections.abc import Iterator, Sequence
from itertools import count, takewhile

from scout_core import Evaluation, Status

from ._folders import Example
from ._trial import Trial, TrialRunner

_ROUND = 25
_LIKELIEST = 17


def milestones(grades: int) -> list[int]:
    """0, 25, 50, 100 and so on, up to the number asked for."""
    doublings = takewhile(lambda each: each < grades, (_ROUND * 2**n for n in count()))
    return [0, *doublings, grades] if grades else [0]


def learning_curve(
    runner: TrialRunner, scored: Sequence[Example], training: Sequence[Example], grades: int
) -> Iterator[Trial]:
    """Yield a trial of the `scored` examples at each milestone. Only `training` is ever graded."""
    yield (trial := runner.judge(scored))
    if not grades:
        return
    from scout_grading.api import Submission, state_manager

    pool, graded = runner.judge(training), set[int]()
    for start in range(0, grades, _ROUND):
        end = min(start + _ROUND, grades)
        pool = runner.judge_again(pool) if start else pool
        waiting = {
            row: each
            for row, each in enumerate(pool.evaluations)
            if each and each.status is not Status.FAILED and row not in graded
        }
        rows = _next_round(waiting, end - start)
        graded.update(rows)
        given = [Submission(waiting[row].id, relevant=training[row].relevant) for row in rows]
        state_manager(runner.workspace).save_all(given, source="cli", grader="compare")
        if end in milestones(grades):
            yield (trial := runner.judge_again(trial))


def _next_round(waiting: dict[int, Evaluation], size: int) -> list[int]:
    """Choose what to grade: the highest scores, then those nearest to the threshold."""
    passed = min((each.score for each in waiting.values() if each.relevant), default=0.5)
    dropped = max((each.score for each in waiting.values() if not each.relevant), default=0.5)
    line, likeliest = (passed + dropped) / 2, round(size * _LIKELIEST / _ROUND)
    ranked = sorted(waiting, key=lambda row: -waiting[row].score)
    unsure = sorted(ranked[likeliest:], key=lambda row: abs(waiting[row].score - line))
    return [*ranked[:likeliest], *unsure][:size]
