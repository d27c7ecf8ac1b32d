"""What paa-runtime is given to work with: producers, a folder of declarations, and an actor."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import paa_runtime as paa
import yaml

from scout_core import Workspace, printable

from ._bindings import bindings
from ._records import AutonomyError, Declaration

_ACTOR = "SCOUT_PAA_ACTOR"
_MOST_CHARACTERS = 10_000


@contextmanager
def refusals() -> Iterator[None]:
    try:
        yield
    except (paa.PaaServiceError, paa.PaaDeclarationError, paa.EvidenceError) as error:
        raise AutonomyError(str(error)) from error


@contextmanager
def configured(workspace: Workspace, declaration: Declaration) -> Iterator[paa.RuntimeConfig]:
    """A scratch folder with just this declaration, since the runtime reads no other source, and
    takes one version of a task."""
    registry = tuple(
        paa.ProducerRegistration(
            **{**each.evaluator, "evaluation_basis": paa.PaaEvaluationBasis(**each.basis)},
            status=each.status,
        )
        for each in bindings(workspace, declaration)
    )
    with TemporaryDirectory(prefix="scout-paa-") as name, refusals():
        folder = Path(name)
        (file := folder / "task.yaml").write_text(yaml.safe_dump(dict(declaration.content)))
        try:
            yield paa.RuntimeConfig(folder, folder, registry, folder / "unused", _ACTOR)
        except paa.PaaDeclarationError as error:
            raise AutonomyError(str(error).removeprefix(f"{file}: ")) from error


def resolve_actor(actor: str | None = None) -> str:
    """The name given, else SCOUT_PAA_ACTOR, else the login. It is a claim, not an identity."""
    with refusals():
        return worded("the actor", paa.resolve_actor(actor, env_var=_ACTOR))


def worded(what: str, text: str) -> str:
    """Text that is fit to be kept for good."""
    if not text.strip():
        raise AutonomyError(f"{what} cannot be blank")
    if len(text) > _MOST_CHARACTERS:
        raise AutonomyError(f"{what} is longer than the limit of {_MOST_CHARACTERS:,} characters")
    return printable(text.strip())
