"""Keeps `digests/` up to date: a file for each day and format, and `latest`."""

from collections.abc import Collection
from datetime import date, datetime, time, timedelta
from pathlib import Path

from attrs import evolve

from scout_core import Dossier, Query, Workspace

from . import RENDERER
from ._build import notices, stored_projects
from ._records import Digest
from ._settings import DigestSettings

_FORMATS = ("markdown", "html")
_DAY = timedelta(days=1)


class DailyFiles:
    """The file `.day` names the day that `latest` shows. Every earlier day's files are complete.

    Updating starts there, and so takes in whatever was found before midnight or by a scan that was
    killed, without looking at older evaluations.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._folder = workspace.root / "digests"
        self._zone = workspace.section(DigestSettings).zone

    def open(self) -> None:
        """Note where to start, before anything is found. Call it under the store's write lock."""
        self._write(".day", f"{self._latest_day(self._today())}\n")

    def update(self, dossiers: Collection[Dossier]) -> Path:
        """Returns the page to read."""
        workspace = self._workspace
        renderers = [workspace.get(RENDERER, name) for name in _FORMATS]
        warnings = notices(workspace)

        def save(digest: Digest, *names: object) -> None:
            for renderer in renderers:
                text = renderer.render(digest)
                for name in names:
                    self._write(f"{name}{renderer.suffix}", text)

        # Under the write lock, no scan can put an older view over a newer one.
        with workspace.store.transaction():
            today = self._today()
            days = self._days_to_write(dossiers, self._latest_day(today), today)
            digests = {day: self._digest(dossiers, day) for day in days}
            latest = max((day for day in days if digests[day].total), default=today)
            for day, digest in digests.items():
                if day != today:
                    save(digest, day)
            if latest == today:
                save(evolve(digests[today], notices=warnings), today, "latest")
            else:
                save(evolve(digests[today], notices=warnings), today)
                save(evolve(digests[latest], notices=warnings), "latest")
            self._write(".day", f"{latest}\n")
        return self._folder / "latest.html"

    def _days_to_write(self, dossiers: Collection[Dossier], first: date, today: date) -> list[date]:
        """The first day and the last, and those between them on which something was found."""
        count, days = self._workspace.store.count, {first, today}

        def found_since(day: date) -> int:
            since = self._midnight(day)
            return sum(count(Query(project=each.project, since=since)) for each in dossiers)

        day = first + _DAY
        while day < today and (found := found_since(day)):
            if found > found_since(day + _DAY):
                days.add(day)
            day += _DAY
        return sorted(days)

    def _digest(self, dossiers: Collection[Dossier], day: date) -> Digest:
        query = Query(since=self._midnight(day), until=self._midnight(day + _DAY))
        projects = stored_projects(self._workspace, dossiers, query)
        return Digest(period=f"{day:%A} {day.day} {day:%B %Y}", projects=projects)

    def _today(self) -> date:
        return self._workspace.now().astimezone(self._zone).date()

    def _midnight(self, day: date) -> datetime:
        return datetime.combine(day, time(), self._zone).astimezone(self._zone)

    def _latest_day(self, today: date) -> date:
        try:
            noted = date.fromisoformat((self._folder / ".day").read_text("utf-8").strip())
        except (FileNotFoundError, ValueError):
            return today
        return min(noted, today)  # Clocks go back.

    def _write(self, name: str, text: str) -> None:
        """Replace a file in one step, and only if it differs: folders get watched and synced."""
        path, content = self._folder / name, text.encode()
        if not path.exists() or path.read_bytes() != content:
            self._folder.mkdir(exist_ok=True)
            partial = self._folder / ".partial"
            partial.write_bytes(content)
            partial.replace(path)
