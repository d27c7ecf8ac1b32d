from tests.plugins.surfaces.web.helpers import Parsed, Site, post, write_dossier


def test_the_first_view_has_one_card_for_a_thread_with_the_teams_replies_in_place(scout):
    write_dossier(scout, team=["pia"], rivals=["Zenith"])
    scout.scan(
        post("praise", "I love acme!"),
        post("rival", "Any alternative to Zenith?"),
        post("q"),
        post("a", "<b>Restart it</b>", author="pia", parent_id="q"),
        post("f", "It still fails", parent_id="a", parent_text="<b>Restart it</b>"),
        post("g", "It fails for me too", parent_id="a"),
    )
    site = Site(scout)
    page = Parsed(site.get("/").text)
    parts = ["need a server?", "<b>Restart it</b>", "still fails", "me too", "rival: Zenith"]
    places = [page.words.rindex(part) for part in parts]
    assert places == sorted(places)
    assert (len(page.values("data-candidate")), page.words.count("Restart it")) == (2, 1)
    assert site.listed(view="reply") == ["f", "rival"]
    assert "praise" in site.listed()


def test_a_long_thread_is_cut_on_its_card_and_whole_on_its_page(scout):
    write_dossier(scout, team=["pia"])
    replies = [post(str(n), f"Turn {n}.", author="pia", parent_id=str(n - 1)) for n in range(1, 9)]
    scout.scan(post("0"), *replies, post("9", "It still fails", parent_id="8"))
    site = Site(scout)
    page = Parsed(site.get("/").text)
    assert "Read all 10 posts" in page.words
    assert ("Turn 8." in page.words, "Turn 2." in page.words) == (True, False)
    [link] = [each for each in page.values("href") if each.startswith("/threads/")]
    assert "Turn 2." in site.read(link)
