"""Makes a dossier of what the first page of the first run is given."""

import re
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from attrs import evolve
from werkzeug.datastructures import FileStorage
from werkzeug.utils import secure_filename

from scout_core import ConfigError, Dossier, Keyword, ScoutError, Workspace
from scout_dossiers.api import propose_dossier


def new_dossier(
    workspace: Workspace, name: str, description: str, uploads: Iterable[FileStorage]
) -> Dossier:
    """The files are uploaded, because a browser may not name any on the server."""
    if not (slug := "-".join(re.findall(r"\w+", name.lower().replace("+", "p")))[:60]):
        raise ConfigError("Give the project's name, as people write it in their posts.")
    plain = Dossier(project=slug, name=name, description=description, keywords=(Keyword(name),))
    if not (files := {secure_filename(f.filename or ""): f for f in uploads if f.filename}):
        return plain
    with TemporaryDirectory(prefix="scout-upload-") as folder:
        paths = [Path(folder, file_name or "README") for file_name in files]
        for path, file in zip(paths, files.values(), strict=True):
            file.save(path)
        try:
            read = propose_dossier(
                workspace, slug, description=description, path=folder if paths[1:] else paths[0]
            )
        except ScoutError as error:
            cause = str(error).replace(f"{folder}/", "").replace(folder, "The folder")
            raise ScoutError(cause) from error
    spellings = {each.text.casefold() for each in (*plain.keywords, Keyword(slug))}
    others = tuple(each for each in read.keywords if each.text.casefold() not in spellings)
    return evolve(
        read,
        name=name,
        description=description or read.description,
        keywords=plain.keywords + others,
    )
