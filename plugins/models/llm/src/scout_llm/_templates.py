"""The instructions that each prompt starts with: Scout's own files, or a workspace's."""

from functools import cached_property
from pathlib import Path

from attrs import frozen

from scout_core import ConfigError, Workspace, sha256

from ._settings import Prompting

PHASES = ("relevance", "draft", "critic", "propose")
BUILT_IN = Path(__file__).with_name("prompts")

_MAX_BYTES = 1_000_000


@frozen
class Template:
    path: Path
    text: str

    @cached_property
    def sha256(self) -> str:
        """The hash serves as its version."""
        return sha256(self.text)


def folder_of(workspace: Workspace) -> Path:
    return workspace.root / workspace.section(Prompting).folder


def template_for(workspace: Workspace, phase: str, project: str = "") -> Template:
    """Use the project's own file for this phase, else the workspace's, else Scout's."""
    folder = folder_of(workspace)
    if workspace.section(Prompting).folder != Prompting().folder and not folder.is_dir():
        raise ConfigError(f"scout.yaml: prompts.folder: {folder} is not a folder")
    paths = (place / f"{phase}.md" for place in (folder / project, folder, BUILT_IN))
    path = next(path for path in paths if path.is_file())
    if not (text := read_text(path).strip()):
        raise ConfigError(f"{path}: it is empty; write a prompt there, or remove the file")
    return Template(path, text)


def strays(workspace: Workspace) -> list[Path]:
    """Find the files among the overrides that no phase and project will read."""
    folder = folder_of(workspace)
    places = ["", *workspace.dossiers()]
    read = {folder / place / f"{phase}.md" for place in places for phase in PHASES}
    return sorted(path for path in folder.rglob("[!.]*") if path.is_file() and path not in read)


def read_text(path: Path) -> str:
    if path.stat().st_size > _MAX_BYTES:
        raise ConfigError(f"{path}: larger than the limit of 1 MB")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        where = f"{error.reason} at byte {error.start}"
        raise ConfigError(f"{path}: not UTF-8 text ({where}); save it as UTF-8") from error
