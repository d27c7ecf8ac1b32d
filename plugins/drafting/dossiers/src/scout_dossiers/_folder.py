"""Reads what a project's folder says of itself: its README, its package's metadata and its docs."""

import json
import re
import tomllib
from collections.abc import Callable, Mapping
from configparser import ConfigParser
from configparser import Error as IniError
from email import message_from_string
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from scout_core import ConfigError, log

MAX_SIZE = 1_000_000

_README_SUFFIXES = (".md", ".markdown", ".rst", ".txt", "")
_DOCS_FOLDERS = ("docs/source", "doc/source", "docs", "doc", "documentation")
_PAGE_SUFFIXES = (".md", ".markdown", ".mdx", ".rst", ".html", ".txt")
_LABELLED_URL = re.compile(r"([\w ]+?) *[,=] *(https?://\S+)")


@frozen(kw_only=True)
class Project:
    readme: str = ""
    readme_name: str = "README"
    name: str = ""
    """The name of its package."""
    summary: str = ""
    docs: Path | None = None
    docs_url: str = ""


def read_project(path: Path) -> Project:
    """`path` is a README, a package's manifest, or the folder that holds them."""
    if not path.is_dir() and path.name not in _MANIFESTS:
        return Project(readme=_read_text(path), readme_name=path.name)
    folder = path if path.is_dir() else path.parent
    found: dict[str, Any] = {}
    for name in filter(lambda name: (folder / name).is_file(), _MANIFESTS):
        found = _read_manifest(folder / name) | found
    project = Project(**found, docs=_docs_in(folder))
    files = {each.name.lower(): each for each in folder.iterdir() if each.is_file()}
    for readme in (files.get(f"readme{suffix}") for suffix in _README_SUFFIXES):
        if readme:
            return evolve(project, readme=_read_text(readme), readme_name=readme.name)
    if not found:
        raise ConfigError(f"{folder}: it has no README, and none of {', '.join(_MANIFESTS)}")
    return project


def _read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_SIZE:
            raise ConfigError(f"{path}: larger than the limit of 1 MB")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        where = f"{error.reason} at byte {error.start}"
        raise ConfigError(f"{path}: not UTF-8 text ({where}); save it as UTF-8") from error


def _docs_in(folder: Path) -> Path | None:
    for docs in (folder / name for name in _DOCS_FOLDERS):
        if any(page.suffix.lower() in _PAGE_SUFFIXES for page in docs.rglob("*")):
            return docs
    return None


def _read_manifest(path: Path) -> dict[str, str]:
    """A manifest is only a help, so one that cannot be read is named and passed over."""
    try:
        found = _MANIFESTS[path.name](_read_text(path))
    except (ConfigError, IniError, ValueError, AttributeError, TypeError, RecursionError) as error:
        log.warning("%s: passed over, since it cannot be read (%s)", path, error)
        return {}
    return {key: value.strip() for key, value in found.items() if value and isinstance(value, str)}


def _fields(package: Mapping[str, Any], urls: Mapping[str, Any]) -> dict[str, Any]:
    addresses = (url for label, url in urls.items() if label.lower() in ("documentation", "docs"))
    return {
        "name": package.get("name"),
        "summary": package.get("description"),
        "docs_url": next((url for url in addresses if re.fullmatch(r"https?://\S+", url)), None),
    }


def _pyproject(text: str) -> dict[str, Any]:
    data = tomllib.loads(text)
    package = data.get("project") or data.get("tool", {}).get("poetry", {})
    return _fields(package, package | package.get("urls", {}))


def _setup_cfg(text: str) -> dict[str, Any]:
    (config := ConfigParser(interpolation=None)).read_string(text)
    package = dict(config["metadata"]) if "metadata" in config else {}
    return _fields(package, dict(_LABELLED_URL.findall(package.get("project_urls", ""))))


def _pkg_info(text: str) -> dict[str, Any]:
    """Its body is a copy of the README."""
    message = message_from_string(text)
    urls = dict(_LABELLED_URL.findall("\n".join(message.get_all("Project-URL", []))))
    fields = _fields({"name": message["Name"], "description": message["Summary"]}, urls)
    return fields | {"readme": message.get_payload(), "readme_name": "PKG-INFO description"}


def _cargo(text: str) -> dict[str, Any]:
    package = tomllib.loads(text).get("package", {})
    return _fields(package, package)


def _package_json(text: str) -> dict[str, Any]:
    return _fields(json.loads(text), {})


_MANIFESTS: dict[str, Callable[[str], dict[str, Any]]] = {
    "pyproject.toml": _pyproject,
    "setup.cfg": _setup_cfg,
    "PKG-INFO": _pkg_info,
    "Cargo.toml": _cargo,
    "package.json": _package_json,
}
"""Where two give one field, the earlier wins."""
