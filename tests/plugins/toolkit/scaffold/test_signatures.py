"""The signatures in docs/integrator/plugins.md are those of the code."""

import inspect
import re
from operator import attrgetter
from pathlib import Path

import attrs
import pytest

from scout_core import Dossier, Fetch
from scout_http import api

MANUAL = (Path(__file__).parents[4] / "docs/integrator/plugins.md").read_text(encoding="utf-8")
DOCUMENTED = dict(re.findall(r"(?m)^\| `([\w.]+)(\(.*?\))` \|", MANUAL.split("## The test kit")[0]))


def as_documented(function):
    """The signature without `self` or annotations, and with `...` for a default function."""
    parameters = [
        each.replace(
            annotation=each.empty,
            default=... if inspect.isfunction(each.default) else each.default,
        )
        for each in inspect.signature(function).parameters.values()
        if each.name != "self"
    ]
    return str(inspect.Signature(parameters)).replace("Ellipsis", "...")


def test_what_a_search_is_built_from_is_documented():
    assert DOCUMENTED.keys() >= {"Client", "PolledSource.parts", "Listing.pages", "sweep"}


@pytest.mark.parametrize("name", DOCUMENTED)
def test_a_signature_is_the_code_s(name):
    assert DOCUMENTED[name] == as_documented(attrgetter(name)(api))


@pytest.mark.parametrize(
    ("variable", "cls"), [("request", Fetch), ("poll", api.Poll), ("dossier", Dossier)]
)
def test_each_attribute_exists(variable, cls):
    named = set(re.findall(rf"`{variable}\.(\w+)", MANUAL))
    assert named
    assert named <= {*attrs.fields_dict(cls), *dir(cls)}
