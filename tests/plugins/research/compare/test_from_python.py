import csv
import json
import runpy
from pathlib import Path

import pytest

from scout_api import Scout
from scout_core import ConfigError, Workspace
from scout_core._registry import Registry
from tests.plugins.judging.embedding.tiny import tiny_model
from tests.plugins.research.compare.test_command import SeekerPlugin, labelled

EXAMPLE = Path(__file__).parents[4] / "examples/compare_models.py"


@pytest.fixture
def folder(scout, tmp_path):
    scout.plugins.append(SeekerPlugin())
    return labelled(tmp_path / "one")


def test_python_and_the_command_give_the_same_scores(scout, folder, tmp_path):
    file = tmp_path / "scores.jsonl"
    scout.run("compare", folder, "--evaluator", "keywords", "seeker", "--per-post", file)
    found = Scout(scout.open()).compare(folder, ["keywords", "seeker"])
    assert found["posts"] == [json.loads(line) for line in file.read_text().splitlines()]
    assert [each["f1"] for each in found["evaluators"]] == [0.5, 1]
    sought = [(r["post_id"], r["score"]) for r in found["posts"] if r["evaluator"] == "seeker"]
    assert sought == [("0", 1), ("1", 0), ("2", 1), ("3", 0), ("4", 0)]


def test_a_post_that_was_not_judged_has_no_score(scout, folder):
    settings = {"relevance": "seeker", "seeking": {"fails_on": "lunch"}}
    row = Scout(scout.open()).compare([folder], {"mine": settings})["posts"][3]
    assert (row["evaluator"], row["predicted"], row["score"]) == ("mine", None, None)


def test_an_id_stays_text_in_a_spreadsheet(scout, folder, tmp_path):
    (folder / "posts.jsonl").write_text('{"id": "=1+1", "text": "good"}')
    (folder / "labels.csv").write_text("post_id,relevant\n=1+1,true")
    scout.run("compare", folder, "--evaluator", "seeker", "--per-post", tmp_path / "scores.csv")
    [row] = csv.DictReader((tmp_path / "scores.csv").read_text().splitlines())
    assert (row["post_id"], row["predicted"], row["score"]) == ("'=1+1", "true", "1.0")
    scout.run("compare", folder, "--per-post", tmp_path / "scores.xlsx", status=2)


@pytest.mark.parametrize(
    "settings",
    [
        "relevance: embedding\nembedding: {model: ./nowhere}",
        "relevance: embedding\nembedding: {threshold: 7}",
        "relevance: nobody",
        "relevance: llm",
    ],
)
def test_an_error_names_the_contenders_file(scout, folder, tmp_path, settings):
    (file := tmp_path / "other.yaml").write_text(settings)
    said = scout.run("compare", folder, "--evaluator", "keywords", file, status=2).stderr
    assert said.removeprefix("error: ").removeprefix("Error: ").startswith(str(file))
    assert "scout-scratch" not in said
    assert "scout.yaml: embedding" not in said


def test_python_names_what_is_missing(scout, folder):
    with pytest.raises(ConfigError, match="no such folder"):
        Scout(scout.open()).compare(folder / "nowhere")
    lacking = Workspace(scout.root, registry=Registry(without=["scout-compare"]))
    with pytest.raises(ConfigError, match="scout-compare"):
        Scout(lacking).compare(folder)


@pytest.mark.slow
def test_the_example(scout, tmp_path, monkeypatch, capsys):
    posts = {
        f"{text} {number}": f"{label},{split}"
        for number, split in enumerate(["grade", "grade", "test"])
        for text, label in [("acme stores rows", "true"), ("lunch was late", "false")]
    }
    scout.configure(embedding={"model": str(tiny_model(tmp_path / "first"))})
    monkeypatch.chdir(scout.root)
    main = runpy.run_path(str(EXAMPLE))["main"]
    main(labelled(tmp_path / "set", posts), str(tiny_model(tmp_path / "second")))
    assert capsys.readouterr().out.splitlines() == [
        f"{name}: F1 1.000, 0 of 2 wrong" for name in ("default", "tfidf", "second")
    ]
