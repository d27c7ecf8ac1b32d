"""A store that is not SQL: the core's protocol and nothing more, kept in memory."""

import threading
from contextlib import contextmanager
from copy import copy

from attrs import define, evolve

from scout_core import Candidate, Component, Erasure, Evaluation, Post, SourceState, Status, kinds
from scout_core.testing import Plugin

RETRIED = (Status.FAILED, Status.DRAFTING_FAILED)
NO_PARENT = {"parent_text": "", "parent_id": "", "parent_author_id": ""}


def memory_plugin():
    """Every workspace that is opened with it shares one store, as they would share a file."""
    store = MemoryStore()
    return Plugin(Component(kinds.STORE, "memory", "1", lambda workspace, url: store))


@define
class Work:
    post_key: int
    project: str
    backfill: bool
    waiting: bool = True
    attempts: int = 0
    evaluation_id: int | None = None
    found_at: object = None
    surfaced_at: object = None


@define
class State:
    keys: dict
    revisions: dict
    erased: set
    work: dict
    evaluations: dict
    answered: set
    sources: dict
    projects: list
    scans: int = 0

    def copy(self):
        work = {id: copy(each) for id, each in self.work.items()}
        rest = {name: copy(getattr(self, name)) for name in self.__match_args__}
        return State(**rest | {"work": work})


class MemoryStore:
    def __init__(self):
        self.state = State({}, {}, set(), {}, {}, set(), {}, [])
        self.lock = threading.RLock()

    @contextmanager
    def transaction(self):
        with self.lock:
            before = self.state.copy()
            try:
                yield
            except BaseException:
                self.state = before
                raise

    def begin_scan(self, dossiers, purpose, now):
        self.state.projects = [each.project for each in dossiers]
        self.state.scans += 1
        return self.state.scans

    def finish_scan(self, scan_id, counts, now):
        pass

    def source_state(self, name):
        return self.state.sources.get(name, SourceState(name))

    def save_source_state(self, state):
        self.state.sources[state.name] = state

    def add_posts(self, arrivals, now):
        state, new = self.state, 0
        for arrival in arrivals:
            post = arrival.post
            key = state.keys.setdefault((post.platform, post.id), len(state.keys) + 1)
            if key in state.erased:
                continue
            if state.keys.get((post.platform, post.parent_id)) in state.erased:
                post = evolve(post, **NO_PARENT)
            own = [each for each in state.work.values() if each.post_key == key]
            if all(post.text != each.text for each in state.revisions.get(key, ())):
                state.revisions[key] = (*state.revisions.get(key, ()), post)
                new += 1
                for each in own:
                    each.waiting, each.attempts = True, 0
            for project in arrival.projects:
                if all(each.project != project for each in own):
                    state.work[len(state.work) + 1] = Work(key, project, arrival.backfill)
        return new

    def mark_answered(self, project, platform, post_id):
        self.state.answered.add((project, platform, post_id))

    def erase(self, deletions):
        state = self.state
        posts = {key: some[-1] for key, some in state.revisions.items() if key not in state.erased}
        keys = {key for key, post in posts.items() if any(takes(d, post) for d in deletions)}
        gone = {(posts[key].platform, posts[key].id) for key in keys}
        replies = {key for key, post in posts.items() if (post.platform, post.parent_id) in gone}
        state.erased |= keys
        for key in replies:
            state.revisions[key] = tuple(evolve(p, **NO_PARENT) for p in state.revisions[key])
        for key in keys:
            state.revisions[key] = (Post(text="", id="erased", author="erased"),)
        touched = [each for each in state.evaluations.values() if each.post_key in keys | replies]
        for each in touched:
            erased = each.post_key in keys
            state.evaluations[each.id] = evolve(
                each,
                post=state.revisions[each.post_key][0]
                if erased
                else evolve(each.post, **NO_PARENT),
                verdicts=tuple(evolve(v, reason="", details={}) for v in each.verdicts),
                erased=erased,
            )
        return Erasure(tuple(keys), tuple(each.id for each in touched), (), tuple(replies - keys))

    def standing(self):
        return {id: w for id, w in self.state.work.items() if w.post_key not in self.state.erased}

    def waiting(self, projects, max_attempts):
        work = self.standing().items()
        return [
            id
            for id, w in work
            if w.waiting and w.attempts < max_attempts and w.project in projects
        ]

    def candidates(self, ids):
        work, found = self.standing(), []
        for id in filter(work.get, ids):
            w, posts = work[id], self.state.revisions[work[id].post_key]
            where = (w.post_key, len(posts), w.evaluation_id)
            found.append(Candidate(id, w.project, posts[-1], *where, w.waiting))
        return found

    def unchanged(self, candidates):
        def version(each):
            return each.id, each.revision_id, each.evaluation_id

        now = set(map(version, self.candidates([each.id for each in candidates])))
        return {each.id for each in candidates if version(each) in now}

    def record(self, scan_id, outcomes, now):
        state, ids = self.state, []
        for candidate, assessment in outcomes:
            work, status = state.work[candidate.id], assessment.status
            before = state.evaluations.get(work.evaluation_id)
            if not before or (status.relevant and not before.relevant):
                work.found_at = now
            if status is Status.SURFACED:
                work.surfaced_at = work.surfaced_at or now
            work.waiting = status in RETRIED
            work.attempts = work.attempts + 1 if work.waiting else 0
            work.evaluation_id = id = len(state.evaluations) + 1
            state.evaluations[id] = Evaluation(
                id=id,
                candidate_id=candidate.id,
                post_key=candidate.post_key,
                scan_id=scan_id,
                post=candidate.post,
                dossier=assessment.case.dossier,
                score=assessment.score,
                status=status,
                draft=assessment.draft,
                verdicts=assessment.verdicts,
                keywords=assessment.case.hits.matched,
                evaluated_at=now,
                edited=candidate.revision_id > 1,
                backfill=work.backfill,
            )
            ids.append(id)
        return ids

    def refresh_scores(self, scores):
        for candidate_id, score in scores.items():
            id = self.state.work[candidate_id].evaluation_id
            self.state.evaluations[id] = evolve(self.state.evaluations[id], score=score)

    def surfaced_by_author(self, post, project, since):
        count = 0
        for work in self.standing().values():
            other = self.state.revisions[work.post_key][-1]
            if work.surfaced_at and other.platform == post.platform:
                if (other.id, work.project) == (post.id, project):
                    return 0
                count += other.author_id == post.author_id and work.surfaced_at > since
        return count

    def selected(self, query):
        projects = [query.project] if query.project else self.state.projects
        ids = [
            work.evaluation_id
            for work in self.standing().values()
            if work.evaluation_id
            and work.project in projects
            and not (query.since and work.found_at < query.since)
            and not (query.until and work.found_at >= query.until)
        ]
        return [
            each
            for each in self.evaluations(ids)
            if (each.relevant or not query.relevant_only)
            and each.status in (query.statuses or Status)
        ]

    def latest(self, query):
        return iter(sorted(self.selected(query), key=lambda each: -each.score)[: query.limit])

    def count(self, query):
        return len(self.selected(query))

    def evaluations(self, ids):
        found = filter(None, map(self.state.evaluations.get, ids))
        answered = self.state.answered
        return [
            evolve(each, answered=(each.project, each.post.platform, each.post.id) in answered)
            for each in found
        ]

    def close(self):
        pass


def takes(deletion, post):
    if deletion.platform not in (None, post.platform):
        return False
    return post.id == deletion.post_id or deletion.author in (post.author, post.author_id)
