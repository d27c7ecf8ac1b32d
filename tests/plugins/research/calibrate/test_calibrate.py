import json
import random
from statistics import fmean

import pytest

from tests.plugins.judging.embedding.tiny import tiny_model

TOPICS = {True: "rows query index backup table", False: "anvil coyote desert rocket cliff"}


def write_set(folder, dossier, column, posts):
    folder.mkdir(exist_ok=True)
    (folder / "dossier.yaml").write_text(json.dumps({"project": "acme", **dossier}))
    rows = (json.dumps({"id": str(id), "text": text}) for id, (text, _) in enumerate(posts))
    (folder / "posts.jsonl").write_text("\n".join(rows))
    labels = "".join(f"{id},{label}\n" for id, (_, label) in enumerate(posts))
    (folder / "labels.csv").write_text(f"post_id,{column},split\n{labels}")
    return folder


def labelled(folder, *, splits=("grade", "test"), keywords=("acme ", "")):
    chance = random.Random(0)
    posts = [
        (f"{keyword}{' '.join(chance.sample(words.split(), 3))} {n}", f"{relevant},{split}")
        for split in splits
        for relevant, words in TOPICS.items()
        for keyword in keywords
        for n in range(20)
    ]
    return write_set(folder, {"description": TOPICS[True], "keywords": ["acme"]}, "relevant", posts)


@pytest.fixture(autouse=True)
def model(scout, tmp_path):
    scout.configure(relevance="embedding", embedding={"model": str(tiny_model(tmp_path))})


def test_a_record_is_fitted_used_and_pinned(scout, tmp_path):
    folder = labelled(tmp_path / "set")

    def compare():
        scores = tmp_path / "scores.jsonl"
        done = scout.run("compare", folder, "--evaluator", "embedding", "--per-post", scores)
        rows = map(json.loads, scores.read_text().splitlines())
        error = fmean(abs(row["score"] - row["relevant"]) for row in rows)
        return error, "not calibrated" in done.stderr

    before, warned = compare()
    scout.run("calibrate", folder)
    after, still_warned = compare()
    assert (warned, still_warned) == (True, False)
    assert after < before

    scout.dossier()
    scout.run("scan", "--from", scout.write("posts.jsonl", '{"text": "acme"}'))
    assert "embedding_calibration" in scout.open().evaluation(1).verdicts[0].pins
    scout.configure(embedding={"model": str(tmp_path / "tiny-model"), "prefix": "query: "})
    assert "not calibrated" in scout.run("doctor").output


def test_facts_are_fitted_too_and_test_labels_play_no_part(scout, tmp_path):
    facts = [{"id": word, "text": f"It has a {word}."} for word in TOPICS[True].split()]
    posts = [(f"{each['id']} {n}?", f"{each['id']},") for each in facts for n in range(5)]
    dossier = {"keywords": ["acme"], "facts": facts}
    answered = write_set(tmp_path / "facts", dossier, "fact", [*posts, ("anvil?", ",")])
    records = []
    for splits in [("grade",), ("grade", "test")]:
        scout.run("calibrate", labelled(tmp_path / "set", splits=splits), "--facts", answered)
        records.append(json.loads((scout.root / "calibrations/tiny-model.json").read_text()))
    assert records[0] == records[1]
    assert records[0]["weights"]["facts"]["centre"] > 0


@pytest.mark.parametrize(
    ("given", "said"),
    [({"keywords": ["acme "]}, "irrelevant ones with none"), ({"splits": ["test"]}, "outside")],
)
def test_labels_that_cannot_support_a_fit_are_refused(scout, tmp_path, given, said):
    assert said in scout.run("calibrate", labelled(tmp_path / "set", **given), status=2).stderr
    assert not (scout.root / "calibrations").exists()
