"""A thin layer on the code that the commands call."""

import operator
import os
from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import date, timedelta
from pathlib import Path
from typing import Any, Protocol, Self

from attrs import asdict

from scout_core import (
    ConfigError,
    Kind,
    Row,
    Scan,
    Section,
    Workspace,
    correct_label,
    explain,
    make_search,
    operator_name,
    prepare_scan,
)
from scout_grading.api import Submission, save_model_grade, state_manager
from scout_inbox.api import inbox
from scout_source_file.api import InMemory

type StrPath = str | os.PathLike[str]
type _Evaluators = Iterable[StrPath] | Mapping[str, Mapping[str, Any]]


class _Comparison(Protocol):
    def summary(self) -> dict[str, Any]: ...

    def posts(self) -> Iterable[dict[str, Any]]: ...


type _Comparer = Callable[[list[Path], _Evaluators, str | None, int], _Comparison]

_COMPARER: Kind[_Comparer] = Kind("comparer")


class ScanResult(dict[str, int]):
    """The counts that `scan --json` prints, as keys and as attributes."""

    problems: list[str]
    """Each source that failed, and each reason for which work was left to the next scan."""

    def __getattr__(self, name: str) -> int:
        if name not in self:
            raise AttributeError(f"a scan has no count {name!r}")
        return self[name]


class Scout:
    """One workspace. It prints nothing: trouble is a `ScoutError`, and warnings go to the logger
    named `scout`."""

    def __init__(self, workspace: StrPath | Workspace = ".") -> None:
        self.workspace = workspace if isinstance(workspace, Workspace) else Workspace(workspace)
        self.workspace.require()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.workspace.__exit__()

    def scan(
        self,
        posts: StrPath | Iterable[Mapping[str, Any] | str] | None = None,
        *,
        prefilter: bool = False,
    ) -> ScanResult:
        """Scan a file, or rows with the keys that a file has, or else the configured sources."""
        if hasattr(posts, "columns"):  # A data frame would yield its columns' names as posts.
            raise ConfigError('posts: give a data frame\'s rows, as in frame.to_dict("records")')
        if posts is None or isinstance(posts, str | os.PathLike):
            files = [] if posts is None else [os.fspath(posts)]
            scan = prepare_scan(self.workspace, files, prefilter=prefilter)
        else:
            rows = [posts] if isinstance(posts, Mapping) else posts
            scan = Scan(self.workspace, [InMemory(rows=rows, prefilter=prefilter)])
        scan.run()
        scan.finish()
        result = ScanResult(scan.counts)
        result.problems = [*scan.source_errors, *(each.reason for each in scan.postponed)]
        return result

    def find(
        self,
        search: str = "",
        *,
        view: str | None = None,
        project: str | None = None,
        platform: str | None = None,
        status: str | Collection[str] = (),
        intent: str | Collection[str] = (),
        labels: Mapping[str, str | Collection[str]] | None = None,
        since: date | timedelta | str | None = None,
        limit: int | None = None,
    ) -> list[Row]:
        """The rows that `scout list --json` prints, best first, given the same options."""
        if limit is not None and limit < 0:
            raise ConfigError(f"limit: expected 0 or more, not {limit}")
        asked = make_search(
            self.workspace,
            search,
            view=view,
            project=project,
            platform=platform,
            status=status,
            intent=intent,
            labels=labels,
            since=since,
        )
        return list(self.workspace.reader.find(asked, limit))

    def get(self, id: int) -> Row:
        """The row of an evaluation, whether or not it is the latest of its post."""
        return self.workspace.reader.rows([self.workspace.evaluation(_id(id))])[0]

    def thread(self, id: int) -> list[Row]:
        """The posts of an evaluation's thread, in order and with the team's replies."""
        return self.workspace.thread(_id(id))

    def why(self, id: int) -> list[Section]:
        """What `scout why` shows: each verdict, who gave it, and what it rested on."""
        return explain(self.workspace, self.workspace.evaluation(_id(id)))

    def grade(
        self, id: int, relevant: bool | None = None, *, grader: str | None = None, **fields: Any
    ) -> Row:
        """Say whether a post is relevant. The other fields are those of a full grade."""
        relevant = None if relevant is None else _flag(relevant)
        submission = Submission(_id(id), fields or None, relevant)
        writer = state_manager(self.workspace)
        writer.save(submission, source="cli", grader=grader or operator_name())
        return self.get(id)

    def grade_as_model(self, id: int, relevant: bool, *, model: str, note: str = "") -> None:
        """Record a model's opinion, which `why` shows. It never counts as a person's grade."""
        save_model_grade(self.workspace, _id(id), _flag(relevant), model=model, note=note)

    def label(self, id: int, name: str, value: str | None) -> Row:
        """Correct a label, such as `intent`. None takes a correction back."""
        correct_label(self.workspace, _id(id), name, value)
        return self.get(id)

    def trends(self, project: str | None = None, *, days: int = 7) -> list[dict[str, Any]]:
        """What `scout trends --json` prints: one item for each project."""
        self._require("scout-trends", "Showing trends")
        from scout_trends.api import trends_json

        projects = [project] if project else self.workspace.dossiers()
        return [trends_json(self.workspace, name, days=days) for name in projects]

    def done(self, id: int, done: bool = True) -> Row:
        """Mark a post as dealt with, or take the mark away."""
        evaluation = self.workspace.evaluation(_id(id))
        inbox(self.workspace).mark_done([evaluation], operator_name(), done=_flag(done))
        return self.get(id)

    def answer(self, project: str, question: str) -> dict[str, Any]:
        """What `scout answer --json` prints: the passages of the docs that fit a question."""
        self._require("scout-docs", "Searching the docs")
        from scout_docs.api import answer

        return next(answer(self.workspace, project, [question])).row()

    def check_draft(self, project: str, platform: str, text: str) -> dict[str, Any]:
        """The content gate's verdict on a reply as it would be pasted. Nothing is stored."""
        self._require("scout-gates", "Checking a draft")
        from scout_gates.api import check_text

        declared = self.workspace.platform(platform)
        violations = check_text(text, self.workspace.dossier(project), declared).violations
        return {
            "passed": not violations,
            "reason_codes": list(dict.fromkeys(each.reason_code for each in violations)),
            "violations": [asdict(each) for each in violations],
            "reply_warning": declared.reply_warning or None,
        }

    def compare(
        self,
        folders: StrPath | Iterable[StrPath],
        evaluators: StrPath | _Evaluators = (),
        *,
        split: str | None = None,
        grades: int = 0,
    ) -> dict[str, Any]:
        """What `scout compare --json` prints, with the rows of `--per-post` under `posts`.

        Evaluators are names or YAML files, or else a mapping from your own names to settings.
        """
        self._require("scout-compare", "Comparing evaluators")
        if isinstance(folders, str | os.PathLike):
            folders = [folders]
        if isinstance(evaluators, str | os.PathLike):
            evaluators = [evaluators]
        comparer = self.workspace.get(_COMPARER, "compare")
        comparison = comparer([Path(each) for each in folders], evaluators, split, grades)
        return comparison.summary() | {"posts": list(comparison.posts())}

    def _require(self, plugin: str, purpose: str) -> None:
        if all(distribution != plugin for _, distribution in self.workspace.registry.offers()):
            raise ConfigError(f"{purpose} needs the plugin {plugin}; install it beside Scout.")


def _id(value: int) -> int:
    """A data frame gives NumPy's integers, which a database would not take for numbers."""
    try:
        return operator.index(value)
    except TypeError:
        raise ConfigError(f"id: expected a row's id, which is a number, not {value!r}") from None


def _flag(value: object) -> bool:
    """The text "no" and a blank cell's NaN are both true to Python, so they are refused."""
    if value not in (True, False):
        raise ConfigError(f"expected True or False, not {value!r}")
    return bool(value)
