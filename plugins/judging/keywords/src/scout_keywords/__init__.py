"""Finds keywords: the prefilter, and the judge that every other has to beat."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scout_core import Component, Profile, hookimpl, kinds

if TYPE_CHECKING:
    from scout_core import Dossier

_PROFILE = Profile(
    property="relevance",
    target="input",
    technique="deterministic",
    evaluation_basis="invariant:dossier_keywords",
    epistemic_status="proxy",
    version="1",
    authority="advisory",
)


@hookimpl
def scout_components() -> list[Component]:
    return [
        Component(
            kinds.MATCHER,
            "keywords",
            "1",
            f"{__name__}._matcher:matcher",
            "Finds whole words, whatever their case, accents or width.",
        ),
        Component(
            kinds.JUDGE,
            "keywords",
            "1",
            f"{__name__}._judge:KeywordJudge",
            "A post is relevant if it has a keyword. Needs no model.",
            _PROFILE,
        ),
    ]


@hookimpl
def scout_check_dossier(dossier: Dossier) -> list[str]:
    from ._folding import fold

    return [
        f"{key}[{index}]: {keyword.text!a} has only accents or invisible characters"
        for key in ("keywords", "weak_keywords", "rivals", "exclude")
        for index, keyword in enumerate(getattr(dossier, key))
        if not fold(keyword.text).strip()
    ]
