"""Keeps each project's stored profile up to date with the hits that have been fetched.

The judge asks before each batch. What it gets depends on the store alone, so a scan, its workers
and the scan that finishes a killed one all use the same profile, whichever of them made it.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import Any
from weakref import WeakKeyDictionary

from attrs import evolve, frozen

from scout_core import Candidate, Dossier, Workspace, canonical_json, kinds, sha256
from scout_store_sql.api import newest_candidates, sql_store

from ._profile import Choice, Hit, Profile, in_order, sample, text_hash
from ._sense_tables import SenseChoices, SenseProfiles, SenseSamples

PIN = "senses_sha256"

_MOST_READ = 5000
"""Of the candidates that are new to a project, only this many of the newest are looked at."""
_REFRESH_SHARE = 0.05
"""A profile is made again once this share of its hits would be new."""

_lent: WeakKeyDictionary[Workspace, dict[str, Profile]] = WeakKeyDictionary()


@frozen
class _Known:
    scan_id: int | None
    last_candidate: int
    profile: Profile


class Profiles:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._known: dict[str, _Known] = {}
        self._may_learn_from = cache(workspace.may_learn_from)

    def of(self, dossier: Dossier) -> Profile:
        """The profile as of the last `refresh` here, or else as it is stored."""
        if lent := _lent.get(self._workspace, {}).get(dossier.project):
            return lent
        if known := self._known.get(_search(dossier)):
            return known.profile
        row = self.sample_of(dossier)
        return self.pinned(dossier.project, [row.profile]) if row else Profile()

    def refresh(self, dossiers: Iterable[Dossier], scan_id: int | None) -> None:
        """Take in the hits that have arrived, and the erasures and choices since the last scan."""
        store, lent = sql_store(self._workspace), _lent.get(self._workspace, {})

        def is_due(dossier: Dossier) -> bool:
            known = self._known.get(_search(dossier))
            if not known or scan_id is None or known.scan_id != scan_id:
                return True
            return bool(newest_candidates(store, dossier.project, known.last_candidate, 1))

        searching = (each for each in dossiers if _keywords(each) and each.project not in lent)
        if not (due := list(filter(is_due, searching))):
            return
        with store.transaction():
            rows = {each: self._usable_sample(each) for each in due}
            arrivals = {
                each: newest_candidates(
                    store, each.project, row.last_candidate if row else 0, _MOST_READ
                )
                for each, row in rows.items()
            }
            candidates = store.candidates([*chain.from_iterable(arrivals.values())])
            found = self._hits_among(due, list(filter(self._allowed, candidates)))
            refused = {each.post.platform for each in candidates if not self._allowed(each)}
            for dossier, ids in arrivals.items():
                known = self._update(dossier, rows[dossier], ids, found, refused)
                self._known[_search(dossier)] = evolve(known, scan_id=scan_id)

    def pinned(self, project: str, pins: Collection[str]) -> Profile:
        """The stored profile whose hash is among these, less the posts erased or edited since."""
        db = sql_store(self._workspace).db
        rows = db.rows_in(_profiles_of(project), SenseProfiles.sha256, pins)
        return self._read(rows[0].hits, rows[0].choices) if rows else Profile()

    def sample_of(self, dossier: Dossier) -> Any:
        query = SenseSamples.select().where(SenseSamples.search == _search(dossier))
        return sql_store(self._workspace).db.first(query)

    def _usable_sample(self, dossier: Dossier) -> Any:
        """A sample is begun again once a platform that it passed over has been opted in."""
        if (row := self.sample_of(dossier)) and any(map(self._may_learn_from, row.restricted)):
            sql_store(self._workspace).db.execute(
                SenseSamples.delete().where(SenseSamples.id == row.id)
            )
            return None
        return row

    def _hits_among(
        self, dossiers: Sequence[Dossier], candidates: Sequence[Candidate]
    ) -> dict[int, list[Any]]:
        """The entry of each candidate that is a hit. A post is matched once for all projects."""
        workspace = self._workspace
        matcher = workspace.build(kinds.MATCHER, workspace.config.matcher, dossiers)
        posts = {each.post_key: each.post for each in candidates}
        matches = {key: matcher.match(post) for key, post in posts.items()}
        return {
            each.id: [each.id, each.revision_id, text_hash(each.post), sorted(hits.matched)]
            for each in candidates
            if (hits := matches[each.post_key].get(each.project)) and hits.matched
        }

    def _update(
        self, dossier: Dossier, row: Any, ids: Sequence[int], found: Any, refused: set[str]
    ) -> _Known:
        db, new = sql_store(self._workspace).db, [found[id] for id in ids if id in found]
        entries = [*new, *(row.hits if row else ())]
        values: dict[str, Any] = {
            "last_candidate": ids[0] if ids else row.last_candidate if row else 0
        }
        values["restricted"] = sorted(refused.union(row.restricted if row else ()))
        values["unprofiled"] = len(new) + (row.unprofiled if row else 0)

        query = _profiles_of(dossier.project).where(
            SenseProfiles.sha256 == (row.profile if row else "")
        )
        stored, choices = db.first(query), standing_choices(self._workspace, dossier.project)
        is_recent = stored and values["unprofiled"] < _REFRESH_SHARE * len(stored.hits)
        profile = self._read(stored.hits, choices) if is_recent else None
        if profile is None or profile.sha256 != stored.sha256:
            present = {each.id for each in self._candidates(entries)}
            entries = sample((e for e in entries if e[0] in present), lambda e: (e[2], e[3]))
            profile = self._read(entries, choices)
            self._store(dossier.project, profile, choices)
            values |= {"unprofiled": 0, "profile": profile.sha256, "hits": entries}
        elif new:
            values["hits"] = entries
        if row:
            db.update_many(SenseSamples, [{"id": row.id, **values}])
        else:
            db.insert(SenseSamples, search=_search(dossier), **values)
        return _Known(None, values["last_candidate"], profile)

    def _store(self, project: str, profile: Profile, choices: Sequence[int]) -> None:
        db = sql_store(self._workspace).db
        candidates = [each.candidate for each in profile.hits if each.candidate]
        db.execute(
            SenseProfiles.delete().where(
                SenseProfiles.project == project, SenseProfiles.sha256 == profile.sha256
            )
        )
        db.insert(
            SenseProfiles,
            project=project,
            sha256=profile.sha256,
            newest_post=max((each.post_key for each in candidates), default=0),
            hits=[[each.id, each.revision_id] for each in candidates],
            choices=choices,
        )

    def _read(self, entries: Sequence[Sequence[Any]], choice_ids: Sequence[int]) -> Profile:
        db = sql_store(self._workspace).db
        rows = db.rows_in(SenseChoices.select(), SenseChoices.id, choice_ids)
        choices = [
            Choice(
                group_id=row.group_id,
                keyword=row.keyword,
                keep=row.action == "keep",
                actor=row.actor,
                at=row.at,
                inside=frozenset(row.members[0]),
                outside=frozenset(row.members[1]),
                inside_samples=self._hits(row.samples[0]),
                outside_samples=self._hits(row.samples[1]),
            )
            for row in sorted(rows, key=lambda row: row.id)
        ]
        return Profile(self._hits(entries), choices)

    def _hits(self, entries: Sequence[Sequence[Any]]) -> list[Hit]:
        return in_order(Hit(each.post, each.post_key, each) for each in self._candidates(entries))

    def _candidates(self, entries: Sequence[Sequence[Any]]) -> list[Candidate]:
        revisions = {entry[0]: entry[1] for entry in entries}
        found = self._workspace.store.candidates(list(revisions))
        return [c for c in found if c.revision_id == revisions[c.id] and self._allowed(c)]

    def _allowed(self, candidate: Candidate) -> bool:
        return self._may_learn_from(candidate.post.platform)


def standing_choices(workspace: Workspace, project: str) -> list[int]:
    """The ids of the choices that are in force."""
    table = SenseChoices
    query = table.select(table.id, table.group_id, table.action).where(table.project == project)
    last = {row.group_id: row for row in sql_store(workspace).db.rows(query.order_by(table.id))}
    return sorted(row.id for row in last.values() if row.action != "undo")


def are_relevant(workspace: Workspace, hits: Sequence[Hit]) -> list[bool | None]:
    """What each hit's latest evaluation says. None if it has none, or no judge gave it."""
    ids = [hit.candidate.id if hit.candidate else 0 for hit in hits]
    latest = [each.evaluation_id for each in workspace.store.candidates(ids) if each.evaluation_id]
    evaluations = workspace.store.evaluations(latest)
    judged = (each for each in evaluations if each.verdicts[0].by.kind == kinds.JUDGE.name)
    said = {each.candidate_id: each.relevant for each in judged}
    return [said.get(id) for id in ids]


def lend_profiles(
    workspace: Workspace, scratch: Workspace, pins: Mapping[str, Mapping[str, str]]
) -> None:
    """Have a scratch workspace judge each project with the profile that its pins name, if any."""
    profiles = Profiles(workspace)
    found = {project: profiles.pinned(project, each.values()) for project, each in pins.items()}
    _lent[scratch] = {project: profile.detached() for project, profile in found.items() if profile}


def _profiles_of(project: str) -> Any:
    return SenseProfiles.select().where(SenseProfiles.project == project)


def _search(dossier: Dossier) -> str:
    return sha256(canonical_json([dossier.project, _keywords(dossier)]))


def _keywords(dossier: Dossier) -> list[tuple[str, bool]]:
    return sorted({(k.text, k.case_sensitive) for k in dossier.keywords + dossier.weak_keywords})
