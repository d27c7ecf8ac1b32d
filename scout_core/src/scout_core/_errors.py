"""Errors meant for the user. Each says where the trouble is and what to do."""


class ScoutError(Exception):
    """Scout refused, or could not finish."""

    exit_status = 1


class ConfigError(ScoutError):
    """A setting, a dossier or the command line is wrong, or a plugin is missing."""

    exit_status = 2


class SourceError(ScoutError):
    """One source failed. The scan goes on with the others."""


class StoreError(ScoutError):
    """The database failed. The transaction under way was rolled back."""
