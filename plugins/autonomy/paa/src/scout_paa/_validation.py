"""What a declaration must satisfy before it comes into force."""

from collections.abc import Iterator
from typing import Any

import paa_runtime as paa
from jsonschema import Draft7Validator
from jsonschema.exceptions import best_match
from paa_contracts import load_schema

from scout_core import Workspace

from ._bindings import unbound
from ._records import AutonomyError, Declaration, above
from ._runtime import configured

_LAST_VERSION = 2**31 - 1
_PLACEMENTS = {"manual": "offline", "hitl": "blocking", "hotl": "async", "autonomous": "offline"}


def schema_fault(schema: Any, document: object) -> str:
    """The most telling way in which a document breaks one of PAA's schemas. Empty if none."""
    error = best_match(Draft7Validator(load_schema(schema)).iter_errors(document))
    return f"{error.json_path}: {error.message[:200]}" if error else ""


def validate(workspace: Workspace, declaration: Declaration) -> None:
    """PAA's schema, the runtime's rules, then Scout's own. Raises `AutonomyError`."""
    if fault := schema_fault("paa-task", declaration.content):
        raise AutonomyError(fault)
    with configured(workspace, declaration) as config:
        paa.load_paa_declarations(config.declarations_dir, registry=config.registry)
    if fault := next(_faults(declaration), "") or unbound(workspace, declaration):
        raise AutonomyError(fault)


def _faults(declaration: Declaration) -> Iterator[str]:
    """Autonomy is only ever earned, and one demotion always takes it back."""
    content = declaration.content
    up, down = content["promotion"], content["demotion"]
    if declaration.version > _LAST_VERSION:
        yield f"version: it can be {_LAST_VERSION} at most"
    if above(content["initial_position"], "hitl"):
        yield "initial_position: start at manual or hitl; only a motion can go higher"
    if not above(up["to"], up["from"]) or not above(up["to"], content["initial_position"]):
        yield "promotion: `to` must be above both `from` and the initial position"
    if down["from"] != up["to"] or above(down["to"], "hitl") or above(down["to"], down["from"]):
        yield f"demotion: it must lead from {up['to']} down to hitl or manual"
    for position, placement in content["position_policy"].items():
        if placement != (enforced := _PLACEMENTS[position]):
            yield f"position_policy.{position}: Scout can enforce only {enforced} there"
    if up["execution"] != "operator_approval":
        yield "promotion.execution: Scout promotes only on operator_approval"
    if down["window"] != {"kind": "cases", "size": 1}:
        yield "demotion.window: Scout demotes on one failed case, so it is {kind: cases, size: 1}"
