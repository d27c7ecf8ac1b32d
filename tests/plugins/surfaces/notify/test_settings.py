import re
from datetime import time
from pathlib import Path
from pkgutil import resolve_name

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scout_notify import NOTIFIER
from scout_notify._settings import notifiers
from scout_notify.api import clip, length
from tests.plugins.surfaces.notify.support import TOKEN, set_up

PAGE = Path(__file__).parents[4] / "docs/reference/notifications.md"


@pytest.mark.parametrize(
    ("typed", "hour"),
    [
        ("8", time(8)),
        ("0", time(0)),
        ("08:30", time(8, 30)),
        ("17:45", time(17, 45)),  # To YAML 1.1 this is the number 1065.
        ("12am", time(0)),
        ("5:15 PM", time(17, 15)),
    ],
)
def test_an_hour_as_people_type_it(scout, typed, hour):
    scout.write("scout.yaml", f"notifiers:\n  - plugin: slack\n    daily_at: {typed}\n")
    assert [each.hour for each in notifiers(scout.open())] == [hour]


@pytest.mark.parametrize(
    ("entries", "problem"),
    [
        ([{"plugin": "slak"}], "slack"),
        ([{"daily_at": "8"}], "say which `plugin`"),
        ([{"plugin": "slack", "min_scor": 1}], "min_score"),
        ([{"plugin": "slack", "min_score": 80}], "min_score"),
        ([{"plugin": "slack", "daily_at": "24:00"}], "expected a time such as 08:30"),
        ([{"plugin": "discord", "thread_id": "general"}], "all digits"),
        (["slack", "slack"], "give each a `name`"),
        ([f"https://chat.invalid/{TOKEN}"], "say which `plugin`"),
        ([{"plugin": "slack", "url": f"https://chat.invalid/{TOKEN}"}], "url_env"),
    ],
)
def test_a_faulty_entry_stops_a_scan_before_it_writes(scout, entries, problem):
    set_up(scout, config={"notifiers": entries})
    said = scout.run("scan", "--from", scout.write("in.csv", "text\nacme\n"), status=2).stderr
    assert problem in said
    assert "notifiers[" in said
    assert TOKEN not in said
    scout.configure()
    assert scout.rows("list") == []


def test_commands_say_what_is_missing(scout):
    assert "`notifiers: [{plugin: slack}]`" in scout.run("notify", "list").stdout
    assert "no notifier is configured" in scout.run("notify", "test", status=2).stderr
    set_up(scout)
    assert "(notifiers: webhook)" in scout.run("notify", "test", "slack", status=2).stderr


def test_doctor_names_a_project_that_does_not_exist(scout, receiver):
    set_up(scout, projects=["acne"])
    assert "name acne, which no dossier does" in " ".join(scout.run("doctor").stdout.split())


def test_doctor_names_an_intent_that_does_not_exist(scout, receiver):
    set_up(scout, intent=["question", "problems"])
    assert "No post's intent is problems." in " ".join(scout.run("doctor").stdout.split())


def test_the_documented_example_is_valid_and_every_key_is_documented(scout):
    page = PAGE.read_text(encoding="utf-8")
    scout.write("scout.yaml", re.search(r"(?s)```yaml\n(.*?)```", page)[1])
    workspace = scout.open()
    assert len(notifiers(workspace)) > 1
    for name in workspace.registry.names(NOTIFIER):
        keys = attrs.fields_dict(resolve_name(workspace.find(NOTIFIER, name).settings))
        assert [key for key in keys if f"`{key}`" not in page] == []


@given(st.text("a&😀", max_size=30), st.integers(1, 40))
def test_clipped_text_fits_and_ends_on_a_whole_escape(text, room):
    clipped = clip(text, room, lambda character: character.replace("&", "&amp;"))
    assert length(clipped) <= room
    read = clipped.replace("&amp;", "+")
    assert text.replace("&", "+").startswith(read.removesuffix("…"))
    assert read.endswith("…") == (length(text.replace("&", "&amp;")) > room)
