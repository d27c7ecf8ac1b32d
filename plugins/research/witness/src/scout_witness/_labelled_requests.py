"""The `labelled` request process: labelled posts, with a new project of interest in each era."""

import os
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import attrs
from attrs import field, frozen, validators

from scout_compare.api import read_folders
from scout_core import ConfigError, Post, Workspace, structure

from ._hashing import digest
from ._protocols import Outcome, Request, Round, Setting
from ._state import State

_SPLITS = ("grade", "test")

type _Pool = tuple[str, str, bool]
"""A project, a split and a label."""


@frozen(kw_only=True)
class _Options:
    folder: str
    relevant_share: float = field(default=0.3, validator=[validators.gt(0), validators.lt(1)])
    rival_share: float = field(default=0.3, validator=validators.ge(0))

    def __attrs_post_init__(self) -> None:
        if self.relevant_share + self.rival_share > 1:
            raise ValueError("relevant_share and rival_share add up to more than 1")

    def mix(self, size: int) -> tuple[int, int, int]:
        """How many posts are relevant, relevant to the rival project, and relevant to neither."""
        relevant = max(1, round(size * self.relevant_share))
        rivals = min(round(size * self.rival_share), size - relevant)
        return relevant, rivals, size - relevant - rivals


class LabelledRequests:
    def __init__(self, workspace: Workspace, setting: Setting) -> None:
        declared, origin = setting.declaration, "requests.options"
        self._horizon = declared.horizon
        self._options = structure(declared.requests.options, _Options, origin)
        named = os.path.expandvars(self._options.folder)
        if not (folder := setting.folder / named).is_dir():
            raise ConfigError(f"{origin}: folder: {named} is not a folder")
        sets = {each.dossier.project: each for each in read_folders(workspace, [folder])}
        self._projects = sorted(sets)
        if len(sets) < (needed := max(2, self._horizon.eras)):
            raise ConfigError(f"{origin}: folder: {needed} projects are needed; it has {len(sets)}")
        self._pools: dict[_Pool, list[Request]] = {
            (project, split, label): [
                Request(_content(each.post), id=f"{project}/{each.post.id}")
                for each in sets[project].examples
                if (each.split, each.relevant) == (split, label)
            ]
            for project in self._projects
            for split in _SPLITS
            for label in (True, False)
        }
        self._pins = {
            project: digest(
                [
                    [[each.id, each.content] for each in pool]
                    for key, pool in self._pools.items()
                    if key[0] == project
                ]
            )
            for project in self._projects
        }
        self._check_supply()

    def pins(self) -> Mapping[str, str]:
        return self._pins

    def draw(self, seed: int) -> Sequence[Round]:
        """Draw a history. Work comes from the `grade` split without repeats, and probes from
        `test`."""
        chance, horizon = random.Random(seed), self._horizon
        order = chance.sample(self._projects, max(2, horizon.eras))

        def shuffled(split: str) -> dict[tuple[str, bool], Iterator[Request]]:
            pools = {(p, x): self._pools[p, split, x] for p in order for x in (True, False)}
            return {key: iter(chance.sample(pool, len(pool))) for key, pool in pools.items()}

        def batch(
            piles: Mapping[tuple[str, bool], Iterator[Request]], era: int, size: int
        ) -> tuple[Request, ...]:
            wanted, rival = order[era], order[era - 1 if era else 1]
            keys = [(wanted, True), (rival, True), (wanted, False)]
            drawn = [
                attrs.evolve(request, expected=key == (wanted, True))
                for key, count in zip(keys, self._options.mix(size), strict=True)
                for request in islice(piles[key], count)
            ]
            return tuple(chance.sample(drawn, len(drawn)))

        work = shuffled("grade")
        return [
            Round(
                batch(work, horizon.era(round), horizon.requests_per_round),
                batch(shuffled("test"), horizon.era(round), horizon.probes_per_round),
            )
            for round in horizon.rounds
        ]

    def assess(self, request: Request, answer: Any, state: Callable[[], State]) -> Outcome:
        raise AssertionError("every post has an expected answer")

    def close(self) -> None:
        pass

    def _check_supply(self) -> None:
        horizon, mix = self._horizon, self._options.mix
        relevant, rivals, others = mix(horizon.requests_per_round)
        probes = mix(horizon.probes_per_round)
        # The second project is the rival in the first era and, if there is one, in the third.
        rival_eras = 2 if horizon.eras > 2 else 1
        needs = {
            ("grade", True): horizon.rounds_per_era * (relevant + rivals * rival_eras),
            ("grade", False): horizon.rounds_per_era * others,
            ("test", True): max(probes[:2]),
            ("test", False): probes[2],
        }
        for (project, split, label), pool in self._pools.items():
            if len(pool) < needs[split, label]:
                raise ConfigError(
                    f"horizon: it needs {needs[split, label]} {'' if label else 'not '}relevant "
                    f"posts in the split {split!r}, and {project} has {len(pool)}"
                )


def _content(post: Post) -> dict[str, Any]:
    context = {"parent_text": post.parent_text, "links": list(post.links)}
    return {"text": post.text} | {key: value for key, value in context.items() if value}
