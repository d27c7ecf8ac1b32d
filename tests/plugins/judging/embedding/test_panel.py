"""The senses on a project's page."""

from tests.plugins.feedback.learning.world import passed
from tests.plugins.judging.embedding.senses import CODE, METAL, group_of, set_up
from tests.plugins.surfaces.web.helpers import Site


def test_a_group_is_shown_as_text_and_dropped_from_the_page(scout, model):
    set_up(scout, model)
    scout.without.remove("scout-digest")
    scout.scan(*({**row, "text": f"{row['text']} <b>"} for row in CODE), *METAL)
    site, id = Site(scout), group_of(scout, "code")["id"]

    def post(group, action):
        address = f"/projects/rust/senses/{group}"
        return site.client.post(address, data={"action": action}, headers=site.headers).status_code

    page = site.client.get("/projects/rust").text
    assert f"/projects/rust/senses/{id}" in page
    assert page.count("&lt;b&gt;") == 3
    assert (post("nope", "drop"), post(id, "burn"), passed(scout, CODE)) == (409, 400, 1)
    assert (post(id, "drop"), passed(scout, CODE)) == (303, 0)
    assert "Chosen by" in site.client.get("/projects/rust").text
    assert (post(id, "undo"), passed(scout, CODE)) == (303, 1)

    def onward(origin):
        site.headers["Referer"] = f"{origin}/setup/projects/rust/scan"
        return site.post(f"/projects/rust/senses/{id}", 303, data={"action": "keep"}).location

    assert onward("http://localhost") == "http://localhost/setup/projects/rust/scan#senses"
    assert onward("http://localhost.example") == "/projects/rust#senses"


def test_a_choice_on_the_page_spends_nothing_on_a_language_model(scout, model):
    set_up(scout, model)
    scout.without.remove("scout-digest")
    scout.scan(*CODE, *METAL)
    config = scout.root / "scout.yaml"
    config.write_text(config.read_text() + "model: {url: 'http://127.0.0.1:9/v1', name: paid}\n")
    address = f"/projects/rust/senses/{group_of(scout, 'code')['id']}"
    Site(scout).post(address, 303, data={"action": "drop"})
    assert passed(scout, CODE) == 1
    scout.run("rescore")
    assert passed(scout, CODE) == 0
