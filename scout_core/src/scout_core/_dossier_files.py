"""Reads a dossier's file, and words a new one."""

from pathlib import Path

import yaml
from attrs import evolve

from ._errors import ConfigError
from ._reading.cut_short import cut_short
from ._reading.structure import structure, unstructure
from ._reading.yaml_text import read_yaml
from ._records.dossier import Dossier

_ADVICE = """
# Scout drafts replies only from the facts here. docs/operator/dossiers.md explains every key.
# disclosure: Maintainer here.
# facts:
#   - id: no-server
#     text: It runs inside your process, with no server.
#     questions: ["Is there a database that I can use without running a server?"]
"""


def is_dossier(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml")


def stray_files(folder: Path) -> list[str]:
    """Name what lies among the dossiers and is not read, such as `acme.yaml.txt`."""
    return [
        f"{path} is not read: a dossier is a file in {folder} whose name ends in .yaml"
        for path in sorted(folder.glob("[!.]*"))
        if not (is_dossier(path) or path.name.endswith("~") or path.stem.lower() == "readme")
    ]


def read_dossier(path: Path) -> Dossier:
    """Raises `ConfigError` for any fault, such as a text that YAML would cut short."""
    data = read_yaml(path)
    if problems := [f"{path}, {problem}" for problem in cut_short(path.read_bytes())]:
        raise ConfigError("\n".join(problems))
    return structure(data, Dossier, path)


def first_text(dossier: Dossier) -> str:
    """Word a new project's file. It asks for natural links, which older dossiers never did."""
    data = unstructure(evolve(dossier, link_style="natural"))
    for key in {"keywords", "weak_keywords", "exclude", "rivals"} & data.keys():
        data[key] = [each["text"] if list(each) == ["text"] else each for each in data[key]]
    text = yaml.safe_dump(data, sort_keys=False, allow_unicode=True, width=100)
    return text if dossier.facts or dossier.proposed_facts else text + _ADVICE
