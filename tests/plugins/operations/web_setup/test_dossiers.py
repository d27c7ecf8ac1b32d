from io import BytesIO

import pytest

from scout_core import Docs
from tests.plugins.operations.web_setup.helpers import Form, started, until
from tests.plugins.surfaces.web.helpers import FACT, QUESTION, Parsed, Site, write_dossier

EDIT = "/projects/acme/edit"
BY_HAND = """\
project: acme  # ours
keywords: [acme, {text: Go, case_sensitive: true}]
examples:
  relevant: ["Two\\nlines"]
"""


def test_a_save_changes_only_what_was_typed_and_keeps_a_hand_edit(scout, site):
    path = scout.write("dossiers/acme.yaml", BY_HAND)
    form = Form(site, EDIT)
    path.write_text(BY_HAND + "team: [ada]\n")
    form.send(keywords="acme\r\nGo\r\n\r\nacmedb", **{"examples.relevant": "Two lines\nMore"})
    dossier = site.workspace.dossier("acme")
    assert [(each.text, each.case_sensitive) for each in dossier.keywords] == [
        ("acme", False), ("Go", True), ("acmedb", False)
    ]  # fmt: skip
    assert (dossier.team, dossier.examples.relevant) == (("ada",), ("Two\nlines", "More"))
    assert "# ours" in path.read_text()


def test_a_hand_edit_of_the_same_field_is_shown_and_not_overwritten(scout, site):
    form = Form(site, EDIT)
    write_dossier(scout, description="By hand.")
    assert "The file now says: By hand." in form.send(422, description="Typed.")
    assert site.workspace.dossier("acme").description == "By hand."
    assert form.fields["description"] == "Typed."
    form.send()
    assert site.workspace.dossier("acme").description == "Typed."


def test_a_refused_edit_stays_in_the_form(site):
    form = Form(site, EDIT)
    assert "give a description or keywords" in form.send(422, keywords="", team="ada")
    assert form.fields["team"] == "ada"
    assert site.workspace.dossier("acme").team == ()


def test_a_saved_edit_is_applied_as_it_was_previewed(site):
    background, form = started(site.workspace), Form(site, EDIT)
    words = form.send(200, "test", keywords="server")
    assert "Dropped 1 none graded Gained 1" in words
    assert "undrafted" in site.listed()
    form.send()
    until(lambda: background.rounds)
    assert "4 stored posts: 1 now relevant, 1 no longer relevant" in site.read("/projects/acme")
    assert sorted(site.listed()) == ["dropped", "first", "second"]


def test_docs_that_are_named_in_the_form_are_read(scout, site):
    scout.write("the docs/start.md", "# Start\n\nRun acme to start it.")
    background = started(site.workspace)
    Form(site, EDIT).send(docs="the docs https://acme.example/docs/")
    until(lambda: background.rounds)
    assert "the docs: 1 passage in 1 page" in site.read("/projects/acme")
    assert site.workspace.dossier("acme").docs == (Docs("the docs", "https://acme.example/docs/"),)


def test_a_site_is_added_beside_docs_that_only_the_file_could_name(scout, site):
    private = "https://ada:hunter2@acme.example/"
    write_dossier(scout, docs=["../manual", private])
    form = Form(site, EDIT)
    assert "hunter2" not in form.fields["docs"]
    form.send(docs=form.fields["docs"] + "\nhttps://acme.example/docs/")
    assert site.workspace.dossier("acme").docs == (
        Docs("../manual"), Docs(private), Docs("https://acme.example/docs/")
    )  # fmt: skip


def test_docs_cannot_name_a_file_outside_the_workspace_or_one_that_is_no_page(
    scout, site, tmp_path_factory
):
    outside = tmp_path_factory.mktemp("outside")
    (outside / "notes.md").write_text("Private.")
    (scout.root / "link").symlink_to(outside)
    (scout.root / "page.md").symlink_to(scout.write(".env", "TOKEN=hunter2"))
    scout.write(".private/notes.md", "Private.")
    for path in [str(outside), "..", "link", "link/notes.md", "~", "a\0", ".. https://a.example"]:
        assert "outside the workspace" in Form(site, EDIT).send(422, docs=path), path
    for path in ["scout.yaml", ".env", "page.md", ".private", "acme.example", "x" * 5000]:
        assert "give an address" in Form(site, EDIT).send(422, docs=path), path
    assert site.workspace.dossier("acme").docs == ()


def test_the_keyword_page_saves_what_it_previews(site):
    form = Form(site, "/projects/acme/keywords?keywords=server&weak_keywords=acme")
    form.address = EDIT
    form.send()
    assert [each.text for each in site.workspace.dossier("acme").weak_keywords] == ["acme"]


def test_with_a_language_model_a_change_waits_for_consent(scout):
    scout.configure(model={"plugin": "openai", "url": "http://127.0.0.1:9/v1", "name": "unused"})
    write_dossier(scout)
    scout.scan("acme")
    site = Site(scout)
    background = started(site.workspace)
    Form(site, EDIT).send(exclude="acme")
    until(lambda: background.awaits_consent)
    assert len(site.listed()) == 1
    site.post("/setup/apply")
    until(lambda: background.rounds)
    assert site.listed() == []


@pytest.mark.model
def test_grades_are_applied_with_no_rescore_to_remember(scout, demo, monkeypatch):
    monkeypatch.setattr("scout_web_setup._background._QUIET_SECONDS", 0)
    scout.configure(relevance="embedding")
    site = Site(scout)
    background = started(site.workspace)
    [best] = site.get("/api/inbox", limit=1).json["items"]
    site.act(best["id"], "grade", relevant=False)
    until(lambda: background.rounds)
    assert "Applied the grades to" in site.read("/", limit=1)
    rows = scout.rows("list", "--all", "--project", best["project"])
    [now] = [row for row in rows if row["post_id"] == best["post_id"]]
    assert now["score"] < best["score"]


def test_a_fact_is_tried_added_edited_and_removed(site):
    form, question = Form(site, "/projects/acme/fact"), "Can acme make backups?"
    typed = {"text": "Acme backs up each night.", "questions": question, "question": question}
    assert "would draft Acme backs up each night." in form.send(200, "test", **typed)
    form.send()
    [old, new] = site.workspace.dossier("acme").facts
    assert (old.text, old.questions, new.questions) == (FACT, (QUESTION,), (question,))
    Form(site, f"/projects/acme/fact?id={new.id}").send(text="Acme backs up hourly.")
    Form(site, f"/projects/acme/fact?id={old.id}").send(action="remove")
    assert [each.text for each in site.workspace.dossier("acme").facts] == ["Acme backs up hourly."]


def test_a_proposed_fact_is_accepted_only_as_it_was_read(scout, site):
    def accept(ticked):
        site.post("/projects/acme/facts", 303, data={"facts": ticked, "action": "accept"})
        return [each.id for each in site.workspace.dossier("acme").facts]

    def ticks():
        page = Parsed(site.get("/projects/acme/facts").text)
        return [own["value"] for _, own in page.elements if own.get("name") == "facts"]

    write_dossier(scout, proposed_facts=[{"id": "new", "text": "Acme is small."}])
    stale = ticks()
    write_dossier(scout, proposed_facts=[{"id": "new", "text": "Acme is huge."}])
    assert accept(stale) == ["no-server"]
    assert accept(ticks()) == ["no-server", "new"]


@pytest.mark.parametrize(
    ("name", "content", "told"),
    [("!?", b"", "Give the project's name"), ("Acme", b"", "exists"), ("B", b"\xff\x00", "README")],
)
def test_a_poor_first_page_is_explained(site, name, content, told):
    files = {"files": (BytesIO(content), "../README.md")} if content else {}
    words = Form(site, "/setup").send(422, name=name, **files)
    assert told in words
    assert "scout-upload" not in words
    assert list(site.workspace.dossiers()) == ["acme"]


def test_a_fact_that_was_edited_by_hand_is_not_removed_unread(scout, site):
    form = Form(site, "/projects/acme/fact?id=no-server")
    write_dossier(scout, facts=[{"id": "no-server", "text": "By hand."}])
    assert "Nothing was removed" in form.send(422, "remove")
    assert form.fields["text"] == "By hand."
    form.send(action="remove")
    assert site.workspace.dossier("acme").facts == ()


def test_the_form_does_not_go_around_an_active_promotion(scout, site):
    scout.run("paa", "activate", "canonical_promotion")
    Form(site, "/projects/acme/fact").send(text="Acme is small.")
    assert "It is only proposed" in site.read("/projects/acme/facts")
    old = "/projects/acme/fact?id=no-server"
    for field in ("text", "safe_phrasings"):
        assert "canonical review" in Form(site, old).send(422, **{field: "Acme is huge."})
    Form(site, old).send(questions="Is there a daemon?")
    dossier = site.workspace.dossier("acme")
    assert [(f.text, f.questions) for f in dossier.facts] == [(FACT, ("Is there a daemon?",))]
    assert [each.text for each in dossier.proposed_facts] == ["Acme is small."]


def test_the_preview_and_the_project_show_an_edit_of_the_team_and_the_rivals(site):
    form = Form(site, EDIT)
    assert "and is by the team" in form.send(200, "test", team="by-first", rivals="Globex")
    form.send()
    assert "Rivals Globex" in site.read("/projects/acme")
