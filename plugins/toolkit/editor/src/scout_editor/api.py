"""The public names of editor. docs/integrator/extending.md says what they are for."""

from ._editing import config_revision, edit_config, edit_dossier
from ._file import EditConflict

__all__ = ["EditConflict", "config_revision", "edit_config", "edit_dossier"]
