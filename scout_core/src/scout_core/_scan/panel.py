"""The judge, drafter, critic and gates of a scan, and what each one's answer does to a case."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from attrs import asdict

from .. import _kinds as kinds
from .._components import Identity
from .._errors import ScoutError
from .._records.drafts import Draft
from .._records.evaluations import Assessment, Status
from .._records.verdicts import (
    Case,
    Critique,
    Failed,
    Grounds,
    Judgment,
    Postponed,
    Proposal,
    Verdict,
    Violation,
)
from .._terminal import log
from .._workspace import Workspace

CORE = Identity("core", "pipeline", "1")
"""The author of verdicts that no plugin gave."""


class Panel:
    """Each step returns the assessments that it was given, less any that were postponed."""

    def __init__(self, workspace: Workspace) -> None:
        config, registry = workspace.config, workspace.registry
        self.postponed: dict[str, Postponed] = {}
        """Each distinct reason for which cases were left waiting."""
        self.judge = workspace.get(kinds.JUDGE, config.relevance)
        self._judge_id = workspace.find(kinds.JUDGE, config.relevance).identity
        self._drafter = workspace.get(kinds.DRAFTER, config.drafter)
        self._drafter_id = workspace.find(kinds.DRAFTER, config.drafter).identity
        self._critic = None
        critic = config.critic or getattr(self._drafter, "critic", "rule_critic")
        if critic in registry.names(kinds.CRITIC):
            self._critic = workspace.get(kinds.CRITIC, critic)
            self._critic_id = workspace.find(kinds.CRITIC, critic).identity
        elif critic != "none":
            log.warning("the critic %r is not installed, so drafts go without one", critic)
        installed = registry.names(kinds.GATE)
        self._missing_gates = [name for name in config.required_gates if name not in installed]
        self._gates = [
            (workspace.find(kinds.GATE, name).identity, workspace.get(kinds.GATE, name))
            for name in dict.fromkeys([*config.required_gates, *installed])
            if name in installed
        ]
        for name in self._missing_gates:
            log.warning("the gate %r is not installed, so every draft will be blocked", name)

    def weigh(self, cases: Sequence[Case]) -> list[Assessment]:
        """Decide which cases are relevant."""
        assessments = [_screened(case) for case in cases]

        def apply(assessment: Assessment, answer: Any) -> Assessment:
            if isinstance(answer, Failed):
                status, value, score = Status.FAILED, "failed", None
            elif answer.relevant:
                status, value, score = assessment.status, "relevant", answer.score
            else:
                status, value, score = Status.NOT_RELEVANT, "not_relevant", answer.score
            verdict = Verdict("relevance", self._judge_id, value, score, **_grounds(answer))
            return assessment.after(verdict, status=status, score=score or 0.0)

        return self._step(assessments, lambda some: self.judge.judge(_cases(some)), Judgment, apply)

    def draft(self, assessments: Sequence[Assessment]) -> list[Assessment]:
        def apply(assessment: Assessment, answer: Any) -> Assessment:
            grounds = _grounds(answer)
            if isinstance(answer, Failed):
                verdict = Verdict("draft", self._drafter_id, "failed", **grounds)
                return assessment.after(verdict, status=Status.DRAFTING_FAILED)
            grounds["reason"] = answer.reason or answer.draft.abstain_reason
            verdict = Verdict("draft", self._drafter_id, answer.draft.posture, **grounds)
            return assessment.after(verdict, draft=answer.draft, status=_status_of(answer.draft))

        return self._step(
            assessments, lambda some: self._drafter.draft(_cases(some)), Proposal, apply
        )

    def critique(self, assessments: Sequence[Assessment]) -> list[Assessment]:
        if (critic := self._critic) is None:
            return list(assessments)

        def ask(some: Sequence[Assessment]) -> Sequence[Any]:
            return critic.critique([(each.case, each.draft) for each in some if each.draft])

        def apply(assessment: Assessment, answer: Any) -> Assessment:
            by, grounds = self._critic_id, _grounds(answer)
            if isinstance(answer, Failed):
                verdict = Verdict("critic", by, "failed", None, ("evaluator_failed",), **grounds)
                status = Status.CRITIC_REJECTED if _blocks(by) else assessment.status
                return assessment.after(verdict, status=status)
            verdict = Verdict("critic", by, answer.value, None, answer.reason_codes, **grounds)
            draft = answer.revised or assessment.draft
            status = Status.CRITIC_REJECTED if answer.value == "reject" else _status_of(draft)
            return assessment.after(verdict, draft=draft, status=status)

        return self._step(assessments, ask, Critique, apply)

    def gate(self, assessment: Assessment) -> Assessment:
        """Put a draft through every gate. One that is missing or fails counts as a violation."""
        if assessment.status is not Status.SURFACED or (draft := assessment.draft) is None:
            return assessment
        findings: list[tuple[Identity, Sequence[Violation]]] = [
            (CORE, [Violation("evaluator_missing", f"The gate {name} is not installed.")])
            for name in self._missing_gates
        ]
        for identity, gate in self._gates:
            try:
                findings.append((identity, gate.check(assessment.case, draft)))
            except ScoutError:
                raise
            except Exception as error:
                findings.append((identity, [Violation("evaluator_failed", _crashed(error))]))
        for identity, violations in findings:
            blocked = bool(violations) and _blocks(identity)
            verdict = Verdict(
                "gate",
                identity,
                "block" if blocked else "warn" if violations else "pass",
                reason_codes=tuple(dict.fromkeys(each.reason_code for each in violations)),
                reason=" ".join(each.message for each in violations),
                details={"violations": [asdict(each) for each in violations]} if violations else {},
            )
            status = Status.GATE_BLOCKED if blocked else assessment.status
            assessment = assessment.after(verdict, status=status)
        return assessment

    def _step(
        self,
        assessments: Sequence[Assessment],
        ask: Callable[[Sequence[Assessment]], Sequence[Any]],
        expected: type[Grounds],
        apply: Callable[[Assessment, Any], Assessment],
    ) -> list[Assessment]:
        running = [each for each in assessments if each.status is Status.SURFACED]
        answers = iter(_answers(ask, running) if running else ())
        advanced = []
        for assessment in assessments:
            if assessment.status is not Status.SURFACED:
                advanced.append(assessment)
            elif isinstance(answer := _checked(next(answers), expected), Postponed):
                self.postponed[answer.reason] = answer
            else:
                advanced.append(apply(assessment, answer))
        return advanced


def for_the_judge(cases: Sequence[Case]) -> list[Case]:
    return [case for case in cases if _screened(case).status is Status.SURFACED]


def _screened(case: Case) -> Assessment:
    """Apply the dossier's own rules, which no judge can overrule."""
    if case.hits.excluded:
        code, reason = "excluded", f"It has the excluded word {case.hits.excluded[0]!r}."
    elif case.dossier.mutes(case.post):
        code, reason = "muted", "Its author is muted."
    elif case.dossier.is_from_team(case.post):
        code, reason = "team", "Its author is on the project's team."
    else:
        return Assessment(case)
    verdict = Verdict("relevance", CORE, "not_relevant", 0.0, (code,), reason=reason)
    return Assessment(case, Status.NOT_RELEVANT, verdicts=(verdict,))


def _answers[T](ask: Callable[[Sequence[T]], Sequence[Any]], items: Sequence[T]) -> list[Any]:
    """Ask about a batch. If that crashes, halve it until the items to blame stand alone."""
    try:
        return [answer for _, answer in zip(items, ask(items), strict=True)]
    except ScoutError:
        raise
    except Exception as error:
        if len(items) == 1:
            return [Failed(reason=_crashed(error))]
    half = len(items) // 2
    return _answers(ask, items[:half]) + _answers(ask, items[half:])


def _checked(answer: object, expected: type[Grounds]) -> Grounds:
    """An answer that could not be stored would otherwise fail its whole batch, in every scan."""
    if not isinstance(answer, expected | Failed | Postponed):
        return Failed(reason=f"It gave a {type(answer).__name__}, not a {expected.__name__}.")
    try:
        json.dumps(dict(answer.details))
    except (TypeError, ValueError) as error:
        return Failed(reason=f"Its details are not JSON: {error}.")
    return answer


def _crashed(error: Exception) -> str:
    log.debug("a plugin crashed", exc_info=error)
    return f"It crashed: {error!r}."


def _cases(assessments: Sequence[Assessment]) -> list[Case]:
    return [assessment.case for assessment in assessments]


def _grounds(answer: Grounds) -> dict[str, Any]:
    return {"reason": answer.reason, "details": answer.details, "pins": answer.pins}


def _status_of(draft: Draft | None) -> Status:
    return Status.SURFACED if draft and draft.posture != "abstain" else Status.ABSTAINED


def _blocks(identity: Identity) -> bool:
    return identity.profile is None or identity.profile.authority == "blocking"
