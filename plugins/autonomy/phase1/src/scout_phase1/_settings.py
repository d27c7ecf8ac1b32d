"""The `phase1` section of scout.yaml, and the file of approvals that it may name."""

from collections.abc import Mapping
from pathlib import Path

from attrs import field, frozen, validators

from scout_core import ConfigError, read_yaml, structure


@frozen(kw_only=True)
class AuditSettings:
    min_accept_rate: float = field(default=0.8, validator=[validators.gt(0), validators.le(0.999)])
    min_grades: int = field(default=30, validator=[validators.ge(1), validators.le(10_000)])
    sample_size: int = field(default=100, validator=[validators.ge(1), validators.le(10_000)])
    min_days: int = field(default=7, validator=validators.ge(1))
    min_dossier_entries: int = field(default=3, validator=validators.ge(1))
    review_days: int = field(default=90, validator=validators.ge(1))
    approval_references: str = ""
    """A file in the workspace."""

    @property
    def drawn(self) -> int:
        """A sample smaller than `min_grades` could never pass."""
        return max(self.sample_size, self.min_grades)


@frozen
class Approval:
    revision: str
    reference: str

    def __attrs_post_init__(self) -> None:
        if not self.reference.strip():
            raise ValueError("reference is empty; say where the approval can be found")


def read_approvals(path: Path) -> Mapping[str, Approval]:
    if not path.is_file():
        raise ConfigError(f"{path}: there is no such file of approval references")
    if not isinstance(given := read_yaml(path), Mapping):
        raise ConfigError(f"{path}: expected `PROJECT: {{revision: ..., reference: ...}}`")
    return {name: structure(each, Approval, f"{path}: {name}") for name, each in given.items()}
