"""The `scout` house on labelled folders, with a small model that needs no download."""

import hashlib
import json
import random

import pytest
from attrs import asdict

from scout_embedding import EMBEDDER
from scout_embedding._calibration import calibration_of
from scout_witness import REQUESTS
from scout_witness._regime import read_declaration
from scout_witness.api import Setting
from tests.plugins.judging.embedding.tiny import tiny_model
from tests.plugins.research.witness.lab import statuses

TOPICS = {
    "flood": "river levee sandbags rain overflow basement",
    "fire": "smoke blaze wildfire embers drought ashes",
    "quake": "tremor rubble aftershock magnitude fault seismic",
}
CHATTER = "lunch coffee music movie weekend football holiday puppy garden exam"


def write_topics(scout, count=240):
    chance = random.Random(0)
    for topic, words in TOPICS.items():
        posts, labels = [], ["post_id,relevant,split"]
        for id in range(count):
            relevant, split = id % 3 > 0, ["grade", "test"][id % 2]
            text = " ".join(chance.sample((words if relevant else CHATTER).split(), 4))
            posts.append(json.dumps({"id": str(id), "text": f"{text} {chance.randrange(10**6)}"}))
            labels.append(f"{id},{relevant},{split}")
        scout.write(f"sets/{topic}/posts.jsonl", "\n".join(posts))
        scout.write(f"sets/{topic}/labels.csv", "\n".join(labels))
        scout.write(f"sets/{topic}/dossier.yaml", f"project: {topic}\nkeywords: [{topic}]")


@pytest.fixture
def regime(lab):
    model = tiny_model(lab.root)
    lab.scout.configure(embedding={"model": str(model)})
    write_topics(lab.scout)
    lab.scout.write("seed/notes.yaml", "project: crisis\ndescription: An emergency.")
    lab.scout.write("seed/retention.yaml", "max_grades: 60")
    dated = {"released": "2020-01-01", "release_source": "Made by the tests"}
    return {
        "house": {"plugin": "scout", "options": None},
        "state": {
            "seed": "seed",
            "replacement": None,
            "mutable": ["notes.yaml", "examples.jsonl", "retention.yaml"],
            "derived": ["scorer.json"],
        },
        "learned_components": [
            {"name": path.name, "sha256": hashlib.sha256(path.read_bytes()).hexdigest(), **dated}
            for path in model.iterdir()
        ],
        "score": "balanced_accuracy",
        "external_inputs": ["requirement", "acceptance"],
        "requests": {"plugin": "labelled", "options": {"folder": "sets"}, "histories": 1},
    }


@pytest.mark.slow
def test_it_learns_a_topic_and_then_another(lab, regime):
    regime["requests"]["histories"] = 10
    assert statuses(lab.trial(**regime)) == ["supported"] * 4


def test_it_keeps_its_newest_grades_and_an_edited_scorer_fails_the_run(lab, regime):
    lab.declare(**regime)
    report = lab.run("--pause-after", 3)
    assert "no software house" in report["house"]
    assert report["curves"]["house"][-1]["median"] > 0.9 > report["curves"]["seed"][-1]["median"]
    examples = lab.path("states/1/examples.jsonl").read_text().splitlines()
    assert (len(examples), sum(json.loads(line)["relevant"] for line in examples)) == (60, 18)
    assert json.loads(examples[0])["post"]["text"] not in lab.path().read_text()
    view = json.loads((path := lab.path("states/1/scorer.json")).read_text())
    view["scores"][0] = 0.5
    path.write_text(json.dumps(view, separators=(",", ":")) + "\n")
    assert "the derived view scorer.json is not what the state rebuilds to" in lab.refusal("run")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("tiny-model/tokenizer.json", "the model tokenizer was swapped"),
        ("sets/fire/posts.jsonl", "the request process's fire has changed"),
    ],
)
def test_a_swapped_model_or_data_set_fails_the_run(lab, regime, name, cause):
    lab.declare(**regime)
    (path := lab.root / name).write_text(path.read_text().replace("sm", "SM"))
    assert cause in lab.refusal("run")


def test_a_new_prefix_fails_the_run(lab, regime):
    lab.declare(**regime)
    lab.scout.configure(embedding={"model": "tiny-model", "prefix": "query: "})
    assert "the machinery embedding_recipe has changed" in lab.refusal("run")


def test_a_calibration_that_is_fitted_after_the_declaration_fails_the_run(lab, regime):
    lab.declare(**regime)
    embedder = lab.scout.open().get(EMBEDDER, "embedding")
    record = asdict(calibration_of(embedder))
    record["embedding_sha256"] = embedder.pins["embedding_sha256"]
    lab.scout.write("calibrations/tiny-model.json", json.dumps(record))
    assert "the machinery calibrations/tiny-model.json has changed" in lab.refusal("run")


def test_its_model_must_be_pinned(lab, regime):
    path = lab.write(**regime | {"learned_components": []})
    assert "the model embedding has the sha256" in lab.refusal("declare", path)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("seed/notes.yaml", "project: a", "seed/notes.yaml: give a description"),
        ("seed/retention.yaml", "max_grade: 3", "the nearest is 'max_grades'"),
        ("seed/examples.jsonl", '\n{"post": "a"}', "examples.jsonl, line 2: relevant: required"),
        ("sets/fire/labels.csv", "post_id,relevant\n1,true", "and fire has 0"),
    ],
)
def test_a_faulty_seed_or_set_is_refused_at_once(lab, regime, name, content, cause):
    lab.scout.write(name, content)
    assert cause in lab.refusal("declare", lab.write(**regime), status=2)


def test_the_change_makes_the_first_eras_posts_wrong(lab, regime):
    regime["horizon"] = {"eras": 3, "rounds_per_era": 2}
    setting = Setting(read_declaration(lab.write(**regime)), lab.root)
    rounds = lab.scout.open().build(REQUESTS, "labelled", setting).draw(5)
    work = [each.id for round in rounds for each in round.requests]
    probes = {each.id for round in rounds for each in round.probes}
    assert len(set(work) - probes) == len(work) == 180

    def topics(round, expected):
        texts = [each.content["text"] for each in round.probes if each.expected is expected]
        return {topic for topic in TOPICS for text in texts if text.split()[0] in TOPICS[topic]}

    wanted = [topics(round, True) for round in rounds[::2]]
    assert sorted(topic for [topic] in wanted) == sorted(TOPICS)
    assert [topics(round, False) for round in rounds[::2]] == [wanted[1], wanted[0], wanted[1]]
