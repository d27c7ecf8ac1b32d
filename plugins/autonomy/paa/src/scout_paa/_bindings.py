"""Binds each declared evaluator to the installed component that produces its verdict."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, Literal

from attrs import frozen

from scout_core import Identity, Workspace

from ._records import Declaration


@frozen
class Binding:
    evaluator: Mapping[str, Any]
    """These are the evaluator's seven fields, as they are declared."""
    identity: Identity | None
    """This is the component whose profile has the same seven fields."""

    @property
    def basis(self) -> Mapping[str, str]:
        return dict(self.evaluator["evaluation_basis"])

    @property
    def status(self) -> Literal["implemented", "future"]:
        return "implemented" if self.identity else "future"

    def __str__(self) -> str:
        return "{property} ({technique} v{version}, {authority})".format_map(self.evaluator)


def bindings(workspace: Workspace, declaration: Declaration) -> list[Binding]:
    offers = workspace.registry.offers()
    installed = [(asdict(each.profile), each.identity) for each, _ in offers if each.profile]

    def producer(evaluator: Mapping[str, Any]) -> Identity | None:
        basis = "{kind}:{ref}".format_map(evaluator["evaluation_basis"])
        declared = {**evaluator, "evaluation_basis": basis}
        return next((identity for profile, identity in installed if profile == declared), None)

    return [Binding(each, producer(each)) for each in declaration.content["evaluators"]]


def unbound(workspace: Workspace, declaration: Declaration) -> str:
    """What is wrong, if a blocking evaluator has no producer. A disabled task needs none yet."""
    missing = [
        str(each)
        for each in bindings(workspace, declaration)
        if each.evaluator["authority"] == "blocking" and not each.identity
    ]
    if not missing or declaration.deployment == "disabled":
        return ""
    return (
        f"no installed plugin produces {' or '.join(missing)}, which {declaration} declares. "
        "Install the plugin, or correct the declaration"
    )
