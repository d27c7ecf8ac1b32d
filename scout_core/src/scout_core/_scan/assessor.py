"""Runs a scan's judge, drafter, critic and gates, and applies their answers to each case."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from attrs import asdict

from .. import _kinds as kinds
from .._components import Identity
from .._errors import ScoutError
from .._records.drafts import Draft
from .._records.evaluations import Assessment, Label, Status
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
from .annotating import Annotators, with_label
from .answers import answers, crashed

CORE = Identity("core", "pipeline", "1")
"""The author of verdicts that no plugin gave."""

_FOLLOW_UP = Judgment(1, True, reason="It replies to the team, in a thread that was relevant.")


class Assessor:
    """Each step returns the assessments that it was given, except any that were postponed."""

    def __init__(self, workspace: Workspace) -> None:
        config, registry = workspace.config, workspace.registry
        self.postponed: dict[str, Postponed] = {}
        """Each distinct reason for which cases were left waiting."""
        self._hooks = workspace.hooks
        self.judge = workspace.get(kinds.JUDGE, config.relevance)
        self._judge_id = workspace.find(kinds.JUDGE, config.relevance).identity
        self._annotators = Annotators(workspace)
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

    def decide_relevance(self, cases: Sequence[Case]) -> list[Assessment]:
        """Decide which cases are relevant, and label them."""
        assessments = [self._screened(case) for case in cases]

        def apply(assessment: Assessment, answer: Any) -> Assessment:
            if isinstance(answer, Failed):
                status, value, score = Status.FAILED, "failed", None
            elif answer.relevant:
                status, value, score = assessment.status, "relevant", answer.score
            else:
                status, value, score = Status.NOT_RELEVANT, "not_relevant", answer.score
            verdict = Verdict("relevance", self._judge_id, value, score, **_grounds(answer))
            assessment = assessment.after(verdict, status=status, score=score or 0.0)
            for name, label in answer.labels.items() if isinstance(answer, Judgment) else ():
                if self._annotators.accepts(name, label):
                    assessment = with_label(assessment, Label(name, label, str(self._judge_id)))
            return assessment

        judged = self._step(
            assessments, lambda some: self.judge.judge(_cases(some)), Judgment, apply, _is_undecided
        )
        return self._annotators.annotate(judged)

    def for_the_judge(self, cases: Sequence[Case]) -> list[Case]:
        return [case for case in cases if self.ruling(case) is None]

    def ruling(self, case: Case) -> bool | None:
        screened = self._screened(case)
        return None if _is_undecided(screened) else screened.status.relevant

    def _screened(self, case: Case) -> Assessment:
        """Apply the dossier's own rules, which no judge can overrule."""
        codes: tuple[str, ...] = ()
        if refusal := _refusal(case):
            codes, ruling = refusal[:1], Judgment(0, False, reason=refusal[1])
        elif case.follow_up:
            ruling = _FOLLOW_UP
        elif case.hits.rivals and (found := self._hooks.scout_judge_rival_post(case=case)):
            ruling = found
        else:
            return Assessment(case)
        value = "relevant" if ruling.relevant else "not_relevant"
        verdict = Verdict("relevance", CORE, value, ruling.score, codes, reason=ruling.reason)
        status = Status.SURFACED if ruling.relevant else Status.NOT_RELEVANT
        return Assessment(case, status, ruling.score, verdicts=(verdict,))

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
                findings.append((identity, [Violation("evaluator_failed", crashed(error))]))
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
        is_due: Callable[[Assessment], bool] = lambda each: each.status is Status.SURFACED,
    ) -> list[Assessment]:
        running = [each for each in assessments if is_due(each)]
        given = iter(answers(ask, running))
        advanced = []
        for assessment in assessments:
            if not is_due(assessment):
                advanced.append(assessment)
            elif isinstance(answer := _checked(next(given), expected), Postponed):
                self.postponed[answer.reason] = answer
            else:
                advanced.append(apply(assessment, answer))
        return advanced


def _is_undecided(assessment: Assessment) -> bool:
    return not assessment.verdicts


def _refusal(case: Case) -> tuple[str, str] | None:
    """The code and the reason, if the dossier rules the post out."""
    if case.hits.excluded:
        return "excluded", f"It has the excluded word {case.hits.excluded[0]!r}."
    if case.dossier.mutes(case.post):
        return "muted", "Its author is muted."
    if case.dossier.is_from_team(case.post):
        return "team", "Its author is on the project's team."
    return None


def _checked(answer: object, expected: type[Grounds]) -> Grounds:
    """Reject an answer that cannot be stored. It would otherwise fail its batch in every scan."""
    if not isinstance(answer, expected | Failed | Postponed):
        return Failed(reason=f"It gave a {type(answer).__name__}, not a {expected.__name__}.")
    try:
        json.dumps(dict(answer.details))
    except (TypeError, ValueError) as error:
        return Failed(reason=f"Its details are not JSON: {error}.")
    return answer


def _cases(assessments: Sequence[Assessment]) -> list[Case]:
    return [assessment.case for assessment in assessments]


def _grounds(answer: Grounds) -> dict[str, Any]:
    return {"reason": answer.reason, "details": answer.details, "pins": answer.pins}


def _status_of(draft: Draft | None) -> Status:
    return Status.SURFACED if draft and draft.posture != "abstain" else Status.ABSTAINED


def _blocks(identity: Identity) -> bool:
    return identity.profile is None or identity.profile.authority == "blocking"
