"""Sends a scan's settings and files through the store, so that workers need no shared disk."""

from base64 import b64decode, b64encode
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from attrs import asdict, frozen

from scout_core import (
    ConfigError,
    Dossier,
    Scan,
    Store,
    Workspace,
    canonical_json,
    kinds,
    read_yaml,
    scratch_workspace,
    sha256,
)
from scout_store_sql import SCHEMA
from scout_store_sql.api import sql_store
from scout_store_sql.internal import dossier_revisions

from ._hooks import worker_hooks
from ._tables import JobTerms

_MAX_FOLDER_BYTES = 10_000_000
# These keys may hold secrets in their URLs, and a worker needs neither.
_KEYS_LEFT_OUT = ("store", "sources")


@frozen
class JobContext:
    settings: Mapping[str, Any]
    """These are the keys of scout.yaml."""
    dossiers: Sequence[str]
    """These are revision hashes. The store holds the dossiers themselves."""
    folders: Mapping[str, Mapping[str, str]]
    """This maps each folder to its files, whose contents are in base 64."""
    components: Sequence[str]
    """A worker must have these. Without one it would raise no error, but surface the wrong
    drafts."""


def settings_of(workspace: Workspace) -> dict[str, Any]:
    """The keys of scout.yaml, spelt as the docs spell them."""
    path = workspace.root / "scout.yaml"
    given = read_yaml(path) if path.exists() else {}
    return {"_".join(key.lower().replace("-", " ").split()): given[key] for key in given}


def publish(scan: Scan, settings: Mapping[str, Any]) -> str:
    """Put the scan's context in the store, and return its hash."""
    workspace = scan.workspace
    kept = {key: value for key, value in settings.items() if key not in _KEYS_LEFT_OUT}
    context = JobContext(
        kept | {"relevance": workspace.config.relevance},  # The command line may have set it.
        [dossier.revision for dossier in scan.dossiers.values()],
        dict(_folders(workspace)),
        _components(workspace),
    )
    name = sha256(canonical_json(content := asdict(context)))
    row = JobTerms.insert(sha256=name, terms=content)
    sql_store(workspace).db.execute(row.on_conflict_ignore())
    return name


def _components(workspace: Workspace) -> list[str]:
    offered = (component for component, _ in workspace.registry.offers())
    needed = (SCHEMA, kinds.GATE, kinds.CRITIC)
    return [str(each.identity) for each in offered if each.kind in needed]


def _folders(workspace: Workspace) -> Iterator[tuple[str, dict[str, str]]]:
    for named in worker_hooks(workspace).scout_job_folders(workspace=workspace):
        for folder in (each for each in named if _is_inside(each, workspace.root)):
            paths = [path for path in folder.rglob("[!.]*") if path.is_file()]
            if sum(path.stat().st_size for path in paths) > _MAX_FOLDER_BYTES:
                raise ConfigError(f"{folder}: larger than the limit of 10 MB for workers")
            files = {
                path.relative_to(folder).as_posix(): b64encode(path.read_bytes()).decode()
                for path in paths
            }
            yield folder.relative_to(workspace.root).as_posix(), files


def _is_inside(path: Path, root: Path) -> bool:
    if not path.is_relative_to(root):
        return False
    return not (relative := path.relative_to(root)).anchor and bool(
        relative.parts and ".." not in relative.parts
    )


class _JobWorkspace(Workspace):
    """Reads its settings from a temporary folder, and shares the worker's store and counts."""

    def __init__(self, root: Path, home: Workspace, dossiers: Sequence[Dossier]) -> None:
        super().__init__(root, registry=home.registry, clock=home.now)
        self._home = home
        self._dossiers = {Path(each.project): each for each in dossiers}

    @property
    def store(self) -> Store:
        return self._home.store

    @property
    def command(self) -> str:
        return "scout"

    def dossier_files(self) -> dict[Path, Dossier]:
        return dict(self._dossiers)

    def count(self, **amounts: int) -> None:
        super().count(**amounts)
        self._home.count(**amounts)


def stored_context(home: Workspace, name: str) -> JobContext:
    row = sql_store(home).db.first(JobTerms.select().where(JobTerms.sha256 == name))
    return JobContext(**row.terms)


def dossiers_of(home: Workspace, context: JobContext) -> list[Dossier]:
    return dossier_revisions(sql_store(home), context.dossiers)


@contextmanager
def job_workspace(home: Workspace, context: JobContext) -> Iterator[Workspace]:
    """A workspace that assesses as the feeding one would, whatever the worker's own folder says."""
    if lacking := sorted(set(context.components) - set(_components(home))):
        raise ConfigError(
            f"it lacks {', '.join(lacking)}. Install the same plugins, of the same release, "
            "on every machine."
        )
    own = dict.fromkeys(settings_of(home))
    with scratch_workspace(home, own, context.settings, origin="the scan's scout.yaml") as scratch:
        root = scratch.root
        # The worker's folders are linked in, since a model may be kept there. Its state is not.
        for name in {".scout", *(Path(folder).parts[0] for folder in context.folders)}:
            if (root / name).is_symlink():
                (root / name).unlink()
        for folder, files in context.folders.items():
            (root / folder).mkdir(parents=True, exist_ok=True)
            for name, content in files.items():
                if not (path := root / folder / name).resolve().is_relative_to(root.resolve()):
                    raise ConfigError(f"the scan sent {folder}/{name}, which is not in its folder")
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(b64decode(content))
        with _JobWorkspace(root, home, dossiers_of(home, context)) as workspace:
            yield workspace
