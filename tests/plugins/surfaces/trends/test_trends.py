"""`scout trends`, and its panel on the Overview."""

from datetime import datetime, timedelta

import pytest

from scout_api import Scout
from scout_core import ConfigError, hookimpl
from scout_trends._trends import trends
from tests.plugins.surfaces.web.helpers import Site

WINDOWS = [
    "Does acme run on Windows laptops?",
    "Can acme run on Windows?",
    "Will acme run on Windows 11?",
]


def post(scout, text, days_ago=1, **fields):
    written = scout.clock.now - timedelta(days=days_ago)
    return {"text": text, "platform": "bluesky", "created_at": str(written), **fields}


@pytest.fixture
def week(scout):
    scout.dossier(name="Acme")
    scout.scan(
        *(post(scout, text) for text in WINDOWS),
        post(scout, "acme crashes on startup", platform="discord", author="ada"),
        post(scout, "acme crashes on startup again", -30, platform="discord", author="ada"),
        post(scout, "Is acme free?", 9),
        post(scout, "I love acme", 10),
        post(scout, "Is acme any good?", 20),
        post(scout, "Is lunch ready?"),
    )


def test_volume_is_counted_by_when_posts_were_written(scout, week):
    [found] = scout.rows("trends")
    assert found["posts"] == {"now": 5, "before": 2}
    assert list(found["intents"].items()) == [
        ("question", {"now": 3, "before": 1}),
        ("problem", {"now": 2, "before": 0}),
        ("praise", {"now": 0, "before": 1}),
    ]
    assert found["platforms"]["discord"] == {"now": 2, "before": 0}
    assert found["mentions"] == {}
    assert scout.rows("trends", "--until", "7d")[0]["posts"] == {"now": 2, "before": 1}
    assert scout.rows("trends", "--days", 30)[0]["posts"] == {"now": 8, "before": 0}


def test_a_theme_is_named_by_a_post_and_has_several_authors(scout, week):
    [theme] = scout.rows("trends")[0]["themes"]
    assert (theme["name"], theme["authors"], theme["intent"]) == (WINDOWS[1], 3, "question")
    assert f"- {WINDOWS[1]}\n    question, 3 authors" in scout.run("trends").stdout


def test_it_follows_what_operators_did(scout, week):
    ids = {row["text"]: row["id"] for row in scout.rows("list")}
    scout.run("done", ids[WINDOWS[0]])
    scout.run("label", ids[WINDOWS[1]], "intent", "request")
    scout.run(
        "grade", "import", scout.write("g.csv", f"evaluation_id,relevant\n{ids[WINDOWS[2]]},no")
    )
    scout.dossier(name="Acme", mute=["ada"])
    [found] = scout.rows("trends")
    assert {name: each["now"] for name, each in found["intents"].items() if each["now"]} == {
        "question": 1,
        "request": 1,
    }
    assert [theme["posts"] for theme in found["themes"]] == [2]


def test_mentions_are_shared_with_rivals(scout, week):
    class Rivals:
        @hookimpl(tryfirst=True)
        def scout_rival_mentions(self, until):
            return {"Zed": 15 if until >= scout.clock.now else 2}

    scout.plugins.append(Rivals())
    assert scout.rows("trends")[0]["mentions"] == {
        "Zed": {"now": 15, "before": 2, "share": 0.75, "share_before": 0.5},
        "Acme": {"now": 5, "before": 2, "share": 0.25, "share_before": 0.5},
    }
    assert "25%, from 50%" in scout.run("trends").stdout
    assert "25%, from 50%" in Site(scout).read("/overview", days=7)


def test_the_overview_keeps_posts_as_text_and_outlasts_a_broken_dossier(scout):
    scout.dossier(name="Acme")
    hostile = "<script>alert(1)</script>"
    scout.scan(*(post(scout, f"{hostile} {text}", platform=hostile) for text in WINDOWS))
    site = Site(scout)
    scout.write("dossiers/acme.yaml", "project: [")
    assert hostile not in site.get("/overview").text
    assert f"{hostile} {WINDOWS[1]}" in site.read("/overview")


def test_an_empty_workspace_and_bad_input_get_advice(scout):
    assert "no project yet" in scout.run("trends").stdout
    scout.dossier()
    assert "Try more --days" in scout.run("trends").stdout
    assert "no project is named" in scout.run("trends", "--project", "acne", status=2).stderr
    for options in [{"days": 0}, {"until": datetime(2026, 1, 1)}]:
        with pytest.raises(ConfigError):
            trends(scout.open(), "acme", **options)


def test_python_gives_the_same_and_prints_nothing(scout, week, capsys):
    python = Scout(scout.open())
    assert python.label(python.find("crashes")[0].id, "intent", "leaving").intent == "leaving"
    assert python.trends() == scout.rows("trends")
    assert python.trends("acme")[0]["intents"]["leaving"] == {"now": 1, "before": 0}
    assert capsys.readouterr().out == ""
