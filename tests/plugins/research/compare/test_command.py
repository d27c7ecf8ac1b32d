import json
from xml.etree import ElementTree

import pytest
from attrs import frozen

from scout_core import Component, Failed, Judgment, Postponed, Profile, hookimpl, kinds
from scout_core.testing import Plugin
from tests.plugins.feedback.learning.world import text
from tests.plugins.judging.embedding.tiny import tiny_model

POSTS = {
    "acme is good": "true,test",
    "acme anvils fell": "false,test",
    "a good database": "true,test",
    "lunch": "false,test",
    "acme is hiring good people": "false,test",
    "acme again": "true,grade",
}


@frozen
class Seeking:
    word: str = "good"
    word_file: str = ""
    fails_on: str = "\n"
    postpones: str = "\n"


class Seeker:
    def __init__(self, workspace):
        self.settings = settings = workspace.section(Seeking)
        file = settings.word_file
        self.word = (workspace.root / file).read_text() if file else settings.word

    def judge(self, cases):
        return [self._answer(case.post.text) for case in cases]

    def _answer(self, text):
        if self.settings.fails_on in text:
            return Failed(reason="It gave up.")
        if self.settings.postpones in text:
            return Postponed(reason="The budget is spent.")
        return Judgment(self.word in text, self.word in text)


class SeekerPlugin(Plugin):
    def __init__(self):
        profile = Profile(
            property="relevance", target="input", technique="word", evaluation_basis="invariant:w",
            epistemic_status="proxy", version="1", authority="advisory",
        )  # fmt: skip
        super().__init__(Component(kinds.JUDGE, "seeker", "1", Seeker, profile=profile))

    @hookimpl
    def scout_sections(self):
        return {"seeking": Seeking}


def labelled(folder, posts=POSTS):
    folder.mkdir(parents=True)
    dossier = f"project: {folder.name}\nkeywords: [acme]\nexclude: [hiring]"
    (folder / "dossier.yaml").write_text(dossier)
    rows = [json.dumps({"id": str(id), "text": text}) for id, text in enumerate(posts)]
    (folder / "posts.jsonl").write_text("\n".join(rows))
    labels = "".join(f"{id},{label}\n" for id, label in enumerate(posts.values()))
    (folder / "labels.csv").write_text("post_id,relevant,split\n" + labels)
    return folder


@pytest.fixture
def folder(scout, tmp_path):
    scout.plugins.append(SeekerPlugin())
    return labelled(tmp_path / "set" / "one")


def compare(scout, *arguments, status=0):
    [report] = scout.rows("compare", *arguments, status=status)
    return report["evaluators"]


def test_two_evaluators_with_no_workspace(scout, folder):
    scout.root = folder.parent / "nowhere"
    keywords, seeker = compare(scout, folder, "--evaluator", "keywords", "seeker")
    names = ("posts", "precision", "recall", "f1", "keyword_hit_precision")
    assert [keywords[name] for name in names] == [5, 0.5, 0.5, 0.5, 0.5]
    assert [seeker[name] for name in names] == [5, 1, 1, 1, 1]  # The dossier excludes `hiring`.
    assert keywords["against_first"] is None
    assert seeker["against_first"]["f1"]["difference"] == 0.5
    assert not scout.root.exists()


def test_a_set_as_a_table_and_a_plot(scout, folder, tmp_path):
    labelled(folder.parent / "two", {"acme": "yes,", "good": "no,"})
    overlay = tmp_path / "<a&b>.yaml"
    overlay.write_text("relevance: seeker")
    picture = tmp_path / "plot.svg"
    arguments = ["--evaluator", "keywords", "--evaluator", overlay, "--plot", picture]
    printed = scout.run("compare", folder.parent, *arguments).stdout
    [mean] = [line.split() for line in printed.splitlines() if line.startswith("mean")]
    assert mean[:5] == ["mean", "keywords", "0.750", "0.750", "0.750"]
    assert "-0.250 [" in printed
    words = "".join(ElementTree.parse(picture).getroot().itertext())
    assert "<a&b>.yaml" in words
    assert "F1 0.750" in words


@pytest.mark.parametrize("file", ["words/word.txt", "../word.txt"])
def test_it_uses_the_operators_settings_and_leaves_their_data_alone(scout, folder, file):
    scout.write(file, "lunch")
    store = f"sqlite:///{scout.root}/own.db"
    scout.configure(relevance="seeker", store=store, seeking={"word_file": file})
    scout.dossier()
    scout.scan("acme")
    overlay = scout.write("other.yaml", "seeking: {fails_on: nothing}")

    def files():
        return {path: path.read_bytes() for path in scout.root.rglob("*") if path.is_file()}

    before = files()
    assert [each["recall"] for each in compare(scout, folder)] == [0.5, 0]
    assert compare(scout, folder, "--evaluator", overlay)[0]["recall"] == 0
    assert files() == before


def test_two_configurations_of_one_evaluator(scout, folder):
    scout.configure(relevance="seeker")
    overlay = scout.write("narrow.yaml", "seeking: {word: database}")
    found = compare(scout, folder, "--evaluator", "seeker", overlay)
    assert [each["recall"] for each in found] == [1, 0.5]
    overlay.write_text("seeking: {wrod: database}")
    printed = scout.run("compare", folder, "--evaluator", overlay, status=2).stderr
    assert "narrow.yaml: seeking.wrod: unknown key" in printed


def test_posts_that_were_not_judged_are_counted_and_scored_for_nobody(scout, folder):
    scout.configure(relevance="seeker", seeking={"fails_on": "anvils", "postpones": "lunch"})
    keywords, seeker = compare(scout, folder, status=3)
    assert (seeker["posts"], seeker["failed"], seeker["postponed"]) == (3, 1, 1)
    assert (keywords["posts"], keywords["failed"], keywords["precision"]) == (3, 0, 1)
    scout.configure(relevance="seeker", seeking={"fails_on": "a", "postpones": "lunch"})
    (folder / "dossier.yaml").write_text("project: one\nkeywords: [acme]")
    printed = scout.run("compare", folder, status=1).stderr
    assert "It gave up." in printed
    assert "seeker judged 0 of 5" in printed


def test_splits(scout, folder):
    sizes = [compare(scout, folder, "--split", name)[0]["posts"] for name in ("grade", "all")]
    assert sizes == [1, 6]
    assert "grade, test, all" in scout.run("compare", folder, "--split", "x", status=2).stderr


def test_labels_from_a_spreadsheet_with_bad_rows(scout, folder):
    rows = "Labels\r\nPost ID;Relevant\r\n0;WAHR\r\n1;FALSCH\r\n2;maybe\r\n9;1\r\n3;1\r\n3;0\r\n"
    (folder / "labels.csv").write_text(rows, encoding="utf-8-sig")
    result = scout.run("compare", folder, status=3)
    assert "Scored on 2 posts, 1 of them relevant" in result.stdout
    for problem in ("5: relevant must be", "6: no post has the id '9'", "8: line 7 labels"):
        assert f"labels.csv, line {problem}" in result.stderr


@pytest.mark.slow
def test_grades_come_from_their_own_split_and_draw_a_curve(scout, tmp_path):
    scout.configure(embedding={"model": str(tiny_model(tmp_path))})

    def curve(taught):
        wanted = {"test": "code", "grade": taught}
        posts = {
            f"acme {text(topic, n)}": f"{topic == wanted[split]},{split}"
            for topic in ("code", "metal")
            for n, split in enumerate(["test", "grade"] * 30)
        }
        folder = labelled(tmp_path / taught, posts)
        [found] = compare(scout, folder, "--evaluator", "embedding", "--grades", 60)
        return {point["grades"]: point["f1"] for point in found["curve"]}

    right, wrong = curve("code"), curve("metal")
    assert list(right) == [0, 25, 50, 60]
    assert wrong[60] < right[0] == wrong[0] < right[60] == 1


def test_wrong_usage(scout, folder):
    def refusal(*arguments):
        return scout.run("compare", *arguments, status=2).stderr

    assert "no such folder" in refusal(folder / "gone")
    assert "neither it nor a folder in it" in refusal(scout.root)
    assert "no judge named 'x'" in refusal(folder, "--evaluator", "x")
    assert ".svg" in refusal(folder, "--plot", "plot.png")
    assert "both hold 'one'" in refusal(folder, labelled(scout.root / "one"))
    (folder / "posts.jsonl").unlink()
    assert "posts.jsonl is missing" in refusal(folder)


@pytest.mark.data
@pytest.mark.parametrize(
    ("name", "f1", "average_precision"),
    [("crisislex", 0.848, 0.749), ("stackoverflow", 0.887, 0.816)],
)
def test_keywords_give_the_published_baseline(scout, data, name, f1, average_precision):
    [found] = compare(scout, data / name, "--evaluator", "keywords")
    assert found["f1"] == pytest.approx(f1, abs=0.001)
    assert found["average_precision"] == pytest.approx(average_precision, abs=0.001)
