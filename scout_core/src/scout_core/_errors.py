"""Errors meant for the user. Each says where the trouble is and what to do."""

import re

# A wrong value in scout.yaml may be a misplaced secret if it is long, and has a digit or a capital.
_MAYBE_SECRET = re.compile(
    r"(?m)(scout\.yaml: .*(?:, not|: no [\w ]+ named) ')(?=[^'\s]*[\dA-Z])[^'\s]{16,}'?"
)


class ScoutError(Exception):
    """Scout refused, or could not finish."""

    exit_status = 1


class ConfigError(ScoutError):
    """A setting, a dossier or the command line is wrong, or a plugin is missing."""

    exit_status = 2

    def __str__(self) -> str:
        """The message goes to logs and browsers, so it must not repeat a secret."""
        return _MAYBE_SECRET.sub(r"\1…'", super().__str__())


class SourceError(ScoutError):
    """One source failed. The scan goes on with the others."""


class StoreError(ScoutError):
    """The database failed. The transaction under way was rolled back."""
