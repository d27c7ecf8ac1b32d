"""Every hook that the core calls. An implementation takes only the arguments that it needs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

from ._components import hookspec

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    import click

    from ._components import Component, Reference
    from ._records.dossier import Dossier
    from ._records.evaluations import Assessment, Check, Evaluation, Oversight, Section, Status
    from ._records.posts import Erasure
    from ._records.verdicts import Case, Judgment
    from ._scan.scan import Scan
    from ._store import Store
    from ._workspace import Workspace


class Hooks(Protocol):
    """The return types are the caller's: a list, with an item from each plugin that answers."""

    @hookspec
    def scout_components(self) -> list[Iterable[Component]]:
        """Offer named factories. Every command calls this, so import nothing heavy."""

    @hookspec
    def scout_sections(self) -> list[Mapping[str, Reference]]:
        """Claim top-level keys of `scout.yaml`, each with the attrs class that it holds."""

    @hookspec
    def scout_hookspecs(self) -> list[object]:
        """Return a class or module of further hookspecs, for other plugins to implement."""

    @hookspec
    def scout_extend_command(self, name: str, command: click.Command) -> None:
        """Add options to another plugin's command, or wrap its callback. `command` is a copy."""

    @hookspec
    def scout_accepts_store(self, store: Store) -> list[bool]:
        """Return False if you cannot work with this store. No hook is then called of your plugin,
        or of any that depends on it."""

    @hookspec
    def scout_init(self, workspace: Workspace) -> None:
        """Add files to a new workspace. Never overwrite one."""

    @hookspec
    def scout_check_dossier(self, dossier: Dossier) -> list[Iterable[str]]:
        """Name what is wrong with a dossier, as `path: problem`. Any problem stops the run."""

    @hookspec
    def scout_before_scan(self, scan: Scan) -> None:
        """The scan has its id and dossiers, and has judged nothing yet."""

    @hookspec(firstresult=True)
    def scout_judge_rival_post(self, case: Case) -> Judgment | None:
        """Decide on a post that names a rival, or return None to leave it to the judge. One that
        has no keyword, and that you find not relevant, is not stored."""

    @hookspec
    def scout_rivals_named(self, workspace: Workspace, cases: Sequence[Case]) -> None:
        """These posts were read, perhaps not for the first time, and name rivals. It runs in the
        transaction that stores their batch."""

    @hookspec(firstresult=True)
    def scout_delegate(self, scan: Scan) -> bool | None:
        """`scout scan` has fetched. Return True if you had the waiting posts assessed elsewhere."""

    @hookspec(firstresult=True)
    def scout_oversight(
        self, scan: Scan, project: str, assessments: Sequence[Assessment]
    ) -> Oversight | None:
        """Hold back a project's drafts. It is asked twice a batch: before drafting, and inside
        the surfacing transaction, where the answer is binding."""

    @hookspec
    def scout_recorded(self, scan: Scan, statuses: Mapping[int, Status]) -> None:
        """A batch's relevant evaluations were appended, with these ids and statuses. It runs in
        the surfacing transaction: what it writes commits with them, and an error undoes both."""

    @hookspec
    def scout_after_scan(self, scan: Scan) -> list[str]:
        """The scan's work is committed. You may return a line for its summary."""

    @hookspec(firstresult=True)
    def scout_learning_allowed(self, workspace: Workspace, platform: str) -> bool | None:
        """Whether the operator has opted in to learning from a platform that restricts it."""

    @hookspec
    def scout_erase(self, workspace: Workspace, erasure: Erasure) -> None:
        """Delete all that you keep of these posts. It runs inside the erasing transaction."""

    @hookspec
    def scout_refresh(self, workspace: Workspace) -> None:
        """Render your files again. Something changed outside a scan, such as an erasure."""

    @hookspec
    def scout_why(self, workspace: Workspace, evaluation: Evaluation) -> list[Iterable[Section]]:
        """Add sections to an evaluation's explanation."""

    @hookspec
    def scout_checks(self, workspace: Workspace) -> list[Iterable[Check]]:
        """Test what you depend on, for `scout doctor`. Change nothing."""
