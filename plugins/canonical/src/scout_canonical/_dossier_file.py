"""Writes a dossier's next version over its file."""

import codecs
import os
import shutil

import yaml
from attrs import asdict

from scout_core import ConfigError, Dossier, ScoutError, Workspace, read_yaml, structure

from ._claims import spaced
from ._yaml_text import YamlText

_BOMS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16le", codecs.BOM_UTF16_BE: "utf-16be"}


def rewrite(workspace: Workspace, before: Dossier, after: Dossier, note: str) -> None:
    """Replace the file at one stroke, and only with one that reads as `after`.

    They differ by one claim. `note` is its provenance, which a phrasing keeps as a comment.
    """
    files = workspace.dossier_files().items()
    path = next(path for path, each in files if each.project == before.project).resolve()
    aside = path.with_name(f".{path.name}.new")
    try:
        with aside.open("wb") as file:
            file.write(edited(path.read_bytes(), before, after, note))
            file.flush()
            os.fsync(file.fileno())
        if structure(read_yaml(aside), Dossier, path) != after:
            raise ValueError("it would have changed in other ways")
        shutil.copymode(path, aside)
        aside.replace(path)
    except (ConfigError, yaml.YAMLError, LookupError, AttributeError, ValueError) as error:
        raise ScoutError(
            f"{path}: left as it is, since Scout cannot edit it safely; an anchor or a merge key "
            "may share that part. Make the change by hand, then give the verdict again"
        ) from error
    finally:
        aside.unlink(missing_ok=True)


def edited(content: bytes, before: Dossier, after: Dossier, note: str) -> bytes:
    """With the encoding and the line endings that it had."""
    bom = next((each for each in _BOMS if content.startswith(each)), b"")
    text = content.removeprefix(bom).decode(encoding := _BOMS.get(bom, "utf-8"))
    newline = next((each for each in ("\r\n", "\r") if each in text), "\n")
    document = YamlText(text.replace(newline, "\n"))
    _edit(document, before, after, spaced(note))
    document.set("version", after.version, after="project")
    return bom + document.text.replace("\n", newline).encode(encoding)


def _edit(document: YamlText, before: Dossier, after: Dossier, note: str) -> None:
    for place, fact in enumerate(before.facts):
        if (now := after.fact(fact.id)) is None:
            document.remove([], "facts", place)
        elif len(now.safe_phrasings) > len(fact.safe_phrasings):
            document.append(["facts", place], "safe_phrasings", now.safe_phrasings, note)
        else:
            for index, text in reversed(list(enumerate(fact.safe_phrasings))):
                if text not in now.safe_phrasings:
                    document.remove(["facts", place], "safe_phrasings", index)
    if len(after.facts) > len(before.facts):
        facts = [asdict(each, filter=lambda _, value: bool(value)) for each in after.facts]
        document.append([], "facts", facts)
    for place, fact in enumerate(before.proposed_facts):
        if fact not in after.proposed_facts:
            document.remove([], "proposed_facts", place)
