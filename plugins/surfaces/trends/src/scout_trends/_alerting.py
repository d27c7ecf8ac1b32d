"""Looks for bursts after each scan, and has the notifiers tell of each one once."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from typing import Any
from uuid import uuid4

from attrs import evolve

from scout_core import Dossier, Evaluation, Scan, Search, Workspace, log
from scout_gaps.api import group_by_subject
from scout_store_sql.api import judged_before, sql_store

from ._bursts import REPORTING, busiest, count_reports, is_unusual
from ._posts import MOST_POSTS, count_authors, read_posts, written_at
from ._settings import Settings
from ._tables import BurstReports, ScannedKeywords

_RECENT = timedelta(hours=36)  # A daily scan sees all of a burst that the one before cut in two.
_SAME_BURST = timedelta(days=3)
_HISTORY = timedelta(days=28)


def after_scan(scan: Scan) -> str | None:
    if not scan.purpose.is_production:
        return None
    workspace, lines = scan.workspace, list[str]()
    first_scans = _first_scans(scan)
    if scan.purpose.is_continuous and not scan.counts["relevant"]:
        return None
    for project, dossier in scan.dossiers.items():
        for reports in _Detector(workspace, dossier).new_bursts(first_scans[project]):
            lines.append(
                f"Burst: {count_authors(reports)} people report one problem with {dossier.title}. "
                f"See `{workspace.command} trends`."
            )
            if scan.purpose.is_continuous:  # It prints no summary.
                log.warning("%s", lines[-1])
    return "\n".join(lines) or None


def _first_scans(scan: Scan) -> dict[str, dict[str, int]]:
    """For each project and keyword, the first scan that looked for it and finished."""
    db, table = sql_store(scan.workspace).db, ScannedKeywords
    stored = {(row.project, row.keyword): row.scan_id for row in db.rows(table.select())}
    in_force = {
        (project, word): stored.get((project, word), scan.id)
        for project, dossier in scan.dossiers.items()
        for word in ["", *(each.text for each in dossier.keywords + dossier.weak_keywords)]
    }
    if in_force != stored:
        rows = [
            {"project": p, "keyword": word, "scan_id": id} for (p, word), id in in_force.items()
        ]
        with db.transaction():
            db.execute(table.delete())
            db.insert_many(table, rows)
    found: dict[str, dict[str, int]] = {project: {} for project in scan.dossiers}
    for (project, word), id in in_force.items():
        found[project][word] = id
    return found


class _Detector:
    def __init__(self, workspace: Workspace, dossier: Dossier) -> None:
        self._workspace, self._dossier, self._now = workspace, dossier, workspace.now()
        self._store, self._settings = sql_store(workspace), workspace.section(Settings)
        self._search = Search(project=dossier.project, labels={"intent": REPORTING})
        self._within = timedelta(hours=self._settings.hours)

    def new_bursts(self, first_scans: Mapping[str, int]) -> Iterator[list[Evaluation]]:
        """Record and queue each burst that has not been told of, and yield its reports."""
        news = self._news(first_scans)
        known = self._known(news)
        if len(known) == len(news) or (not known and count_authors(news) < self._settings.authors):
            return
        for group in group_by_subject(self._workspace, self._dossier, news):
            reports = [each for each in group if each.candidate_id not in known]
            if self._ongoing(group, known):
                self._record(group, reports)
                continue
            reports = busiest(reports, self._within)
            if self._is_burst(reports) and self._record(group, reports):
                yield reports

    def _news(self, first_scans: Mapping[str, int]) -> list[Evaluation]:
        """Recent reports, less those that were found only because Scout looked somewhere new."""
        since = self._now - _RECENT
        posts = [
            each
            for each in read_posts(self._workspace, evolve(self._search, since=since))
            if written_at(each) >= since
            and not each.backfill
            and any(first_scans.get(w, each.scan_id) < each.scan_id for w in each.keywords or [""])
        ]
        # Judging a post again would make it seem new, if it has no date of its own.
        again = judged_before(self._store, [each.id for each in posts if not each.post.created_at])
        return [each for each in posts if each.id not in again]

    def _is_burst(self, reports: Sequence[Evaluation]) -> bool:
        if count_authors(reports) < self._settings.authors:
            return False
        search = evolve(self._search, since=self._now - _HISTORY)
        posts = read_posts(self._workspace, search)
        own = {each.candidate_id for each in reports}
        aside = own.union(self._known(posts))
        usual = [p for p in posts if p.candidate_id not in aside and self._age(p) <= _HISTORY]
        groups = group_by_subject(self._workspace, self._dossier, [*reports, *usual])
        subject = max(groups, key=lambda group: sum(each.candidate_id in own for each in group))
        # Among few posts, a common word can join unrelated ones. Among many, those fall away.
        authors = count_authors(each for each in subject if each.candidate_id in own)
        earlier = count_reports([each for each in subject if each.candidate_id not in own])
        unread = max(1, self._workspace.reader.count(search) / MOST_POSTS)
        history = max(map(self._age, [*reports, *usual]))
        return is_unusual(authors, self._within, earlier * unread, history)

    def _record(self, group: Sequence[Evaluation], reports: Sequence[Evaluation]) -> bool:
        """Add reports to the group's burst. If it has none, start one, queue it and return True."""
        with self._store.transaction():
            # Meanwhile, another scan may have found this burst, or a post may have been erased.
            known, present = self._known(group), self._store.unerased([e.post_key for e in reports])
            added = [e for e in reports if e.post_key in present and e.candidate_id not in known]
            ongoing = self._ongoing(group, known)
            burst, found_at = (
                (ongoing.burst, ongoing.found_at) if ongoing else (uuid4().hex, self._now)
            )
            shared = {"project": self._dossier.project, "burst": burst, "found_at": found_at}
            rows = [
                {**shared, "candidate_id": e.candidate_id, "post_key": e.post_key} for e in added
            ]
            self._store.db.insert_many(BurstReports, rows)
            if is_new := bool(added) and not ongoing:
                from scout_notify.api import queue_burst  # It brings in the HTTP client.

                queue_burst(self._workspace, added)
        return is_new

    def _known(self, posts: Sequence[Evaluation]) -> dict[int, Any]:
        """The row of each post that is already part of a burst, by its candidate."""
        ids = [each.candidate_id for each in posts]
        rows = self._store.db.rows_in(BurstReports.select(), BurstReports.candidate_id, ids)
        return {row.candidate_id: row for row in rows}

    def _ongoing(self, group: Sequence[Evaluation], known: Mapping[int, Any]) -> Any:
        """A row of a recent burst that some of the group belong to, or None."""
        rows = (known[each.candidate_id] for each in group if each.candidate_id in known)
        return next((row for row in rows if self._now - row.found_at < _SAME_BURST), None)

    def _age(self, evaluation: Evaluation) -> timedelta:
        return self._now - written_at(evaluation)
