"""What the docs add to a scan's summary, to `why` and to `doctor`.

numpy and the parsers load only for a dossier that has docs.
"""

from collections.abc import Iterator

from scout_core import (
    Check,
    ConfigError,
    Dossier,
    Evaluation,
    Scan,
    ScoutError,
    Section,
    Workspace,
    log,
    plural,
)

from ._answering import suggestions
from ._folder import Folder
from ._origins import NO_PAGES, Unavailable
from ._records import outlook
from ._status import drop_unnamed, statuses


def read_after_scan(scan: Scan) -> str | None:
    """Docs that cannot be read do not fail the scan, whose work is done."""
    workspace, changed = scan.workspace, 0
    drop_unnamed(workspace, scan.dossiers.values())
    for dossier in (each for each in scan.dossiers.values() if each.docs):
        from ._indexing import refresh

        try:
            changed += refresh(workspace, dossier)
        except (ScoutError, OSError) as error:  # A build may be replacing the files.
            log.warning("the docs of %s were not read: %s", dossier.project, error)
    return f"Docs: read {plural(changed, 'new or changed page')}." if changed else None


def why(workspace: Workspace, evaluation: Evaluation) -> Iterator[Section]:
    if found := suggestions(workspace, [evaluation]).get(evaluation.id):
        lines = [
            (f"passage {number}", f"{each.title}\n{each.url or each.source}\n{each.text}")
            for number, each in enumerate(found.passages, 1)
        ]
        yield Section(f"From the docs: {outlook(found)}", lines)


def checks(workspace: Workspace) -> Iterator[Check]:
    try:
        dossiers = workspace.dossiers()
    except ConfigError:  # Another check names it.
        return
    for dossier in dossiers.values():
        yield from findings(workspace, dossier)


def findings(workspace: Workspace, dossier: Dossier, *, ask_sites: bool = False) -> Iterator[Check]:
    """It changes nothing, and loads no model."""
    subject, scout = f"docs of {dossier.project}", workspace.command
    faults = dict(_path_faults(workspace, dossier))
    for status in statuses(workspace, dossier) if dossier.docs else ():
        if status.name in faults:
            if fault := faults[status.name]:
                yield Check(subject, "error", f"{status.name}: {fault}")
                continue
        elif status.problem:
            yield Check(subject, "warning", f"{status.name}: {status.problem}")
        unread = f"not read yet; a scan or `{scout} docs read` will read it"
        yield Check(subject, "ok", f"{status.name}: {status if status.was_read else unread}")
        if status.skipped:
            yield Check(subject, "warning", f"{status.name}: {status.skips}")
    if any(fact.passage for fact in dossier.facts):
        from ._citations import outdated

        for each in outdated(workspace, dossier, ask_sites=ask_sites):
            confirm = f"{scout} docs confirm {dossier.project} {each.fact.id}"
            advice = f"Edit or remove the fact, or if it still holds, run `{confirm}`."
            yield Check(subject, "warning", f"the fact {each.fact.id!r}: {each}. {advice}")


def _path_faults(workspace: Workspace, dossier: Dossier) -> Iterator[tuple[str, str]]:
    for docs in (each for each in dossier.docs if each.path):
        try:
            pages = Folder(docs, workspace.root).pages()
            yield docs.path, "" if pages else NO_PAGES
        except Unavailable as error:
            yield docs.path, str(error)
