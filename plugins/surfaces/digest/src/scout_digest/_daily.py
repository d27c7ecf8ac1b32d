"""Keeps `digests/` up to date: a file for each day and format, and `latest`."""

import json
from collections.abc import Iterable, Mapping
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

from attrs import evolve

from scout_core import Dossier, ScoutError, Search, Workspace, log

from . import RENDERER
from ._build import notices, stored_projects
from ._records import Digest
from ._settings import DigestSettings

_FORMATS = ("markdown", "html")
_STATE = ".state.json"
_DAY = timedelta(days=1)


class DailyFiles:
    """A state file names the projects, and the day that `latest` shows. Earlier days are complete.

    Updating starts at that day, and so takes in whatever was found before midnight or by a scan
    that was killed, without looking at older evaluations. All writing is done under the store's
    write lock, so that no scan can put an older view over a newer one.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._folder = workspace.root / "digests"
        self._zone = workspace.section(DigestSettings).zone
        self.outdated = False
        """Set this to have the files written again when the workspace closes."""

    def follow(self, dossiers: Iterable[Dossier]) -> None:
        """Note the projects to show and, if it is the first time, that today is where to start."""
        with self._workspace.store.transaction():
            day, _ = self._read_state()
            self._write_state(day, {dossier.project: dossier.title for dossier in dossiers})

    def refresh(self) -> None:
        """Write the files again, if a scan has ever written them."""
        if (self._folder / _STATE).exists():
            self.update()

    def close(self) -> None:
        if self.outdated:
            try:
                self.refresh()
            except (ScoutError, OSError) as error:  # The grades are saved, whatever happens here.
                log.warning("the digest was not brought up to date: %s", error)

    def update(self) -> Path:
        """Write the files, and return the path of the page to read."""
        workspace, self.outdated = self._workspace, False
        renderers = [workspace.get(RENDERER, name) for name in _FORMATS]
        warnings = notices(workspace)
        with workspace.store.transaction():
            first, titles = self._read_state()
            today = self._today()
            days = self._days_to_write(titles, first, today)
            digests = {day: self._digest(titles, day, today) for day in days}
            latest = max((day for day in days if digests[day].total), default=today)
            files = {str(day): digest for day, digest in digests.items()}
            files[str(today)] = evolve(digests[today], notices=warnings)
            files["latest"] = evolve(digests[latest], notices=warnings)
            for renderer in renderers:
                texts = {digest: renderer.render(digest) for digest in set(files.values())}
                for name, digest in files.items():
                    self._write(name + renderer.suffix, texts[digest])
            self._write_state(latest, titles)
        return self._folder / "latest.html"

    def _days_to_write(self, projects: Iterable[str], first: date, today: date) -> list[date]:
        """Return the first day, today, and each day between them on which something was found."""
        count, days = self._workspace.reader.count, {first, today}

        def found_since(day: date) -> int:
            since = self._midnight(day)
            return sum(count(Search(project=each, since=since)) for each in projects)

        day = first + _DAY
        while day < today and (found := found_since(day)):
            if found > found_since(day + _DAY):
                days.add(day)
            day += _DAY
        return sorted(days)

    def _digest(self, titles: Mapping[str, str], day: date, today: date) -> Digest:
        search = Search(view="open", since=self._midnight(day))
        if day < today:
            search = evolve(search, until=self._midnight(day + _DAY))
        projects = stored_projects(self._workspace, titles, search)
        return Digest(period=f"{day:%A} {day.day} {day:%B %Y}", projects=projects)

    def _today(self) -> date:
        return self._workspace.now().astimezone(self._zone).date()

    def _midnight(self, day: date) -> datetime:
        return datetime.combine(day, time(), self._zone).astimezone(UTC)

    def _read_state(self) -> tuple[date, dict[str, str]]:
        today = self._today()
        try:
            day, titles = json.loads((self._folder / _STATE).read_bytes())
            return min(date.fromisoformat(day), today), titles  # Clocks go back.
        except (FileNotFoundError, ValueError, TypeError):
            return today, {}

    def _write_state(self, day: date, titles: Mapping[str, str]) -> None:
        self._write(_STATE, json.dumps([str(day), titles]) + "\n")

    def _write(self, name: str, text: str) -> None:
        """Replace a file in one step, and only if it differs: folders get watched and synced."""
        path, content = self._folder / name, text.encode()
        if not path.exists() or path.read_bytes() != content:
            self._folder.mkdir(exist_ok=True)
            partial = self._folder / ".partial"
            partial.write_bytes(content)
            partial.replace(path)
