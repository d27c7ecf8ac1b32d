"""Pages become passages, and nothing in a page is obeyed."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scout_docs._formats import Unreadable, read_page
from scout_docs._links import page_url
from scout_docs._passages import Paragraph, passages, sentences, text_of

PAGES = {
    "markdown": "# Guide\n\nHello.\n\n## Set *it* up\n\nRun `acme init`\nonce.\n",
    "rst": "Guide\n=====\n\nHello.\n\nSet *it* up\n-----------\n\nRun ``acme init``\nonce.\n",
    "html": "<nav>Menu</nav><main><h1>Guide</h1>Hello.<section id=set-it-up><h2>Set <i>it</i> up"
    "<a class=headerlink href=#x>¶</a></h2><p>Run <code>acme init</code>\nonce.</section></main>",
    "text": "Guide\n=====\n\nHello.\n\nSet it up\n---------\nRun acme init\nonce.\n",
}


def texts(page, format):
    return [text_of(each.paragraphs) for each in read_page(page.encode(), format)]


@pytest.mark.parametrize("format", PAGES)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\n")])
def test_every_format_gives_the_same_passages_however_it_was_saved(format, encoding, newline):
    first, second = read_page(PAGES[format].replace("\n", newline).encode(encoding), format)
    assert (first.headings, text_of(first.paragraphs)) == (("Guide",), "Hello.")
    assert second.headings == ("Guide", "Set it up")
    assert text_of(second.paragraphs) == "Run acme init once."
    assert second.anchor == ("" if format == "text" else "set-it-up")


def test_a_page_saved_on_windows_keeps_its_letters():
    [passage] = read_page("Café au lait.".encode("cp1252"), "markdown")
    assert text_of(passage.paragraphs) == "Café au lait."


def test_sphinxs_roles_and_directives_are_read():
    page = """\
:orphan:

Use :class:`~acme.Pool` or :ref:`the guide <guide>` with |name|.

.. |name| replace:: Acme
.. toctree::

   hidden-page

.. versionadded:: 2.1

   It can be paused.

.. code-block:: python
   :emphasize-lines: 1

   pool.pause()

.. py:function:: resume(now=True)

   Carries on.
"""
    assert texts(page, "rst") == [
        "Use acme.Pool or the guide with Acme.\n\nAdded in version 2.1:\n\nIt can be paused."
        "\n\npool.pause()",
        "Carries on.",
    ]


def test_site_generators_markdown_is_read():
    page = (
        '---\ntitle: "Setup"\n---\n!!! note\n\n    Mind it.\n\n- [A link](a.md)\n\n## B {#own}\nC.'
    )
    first, second = read_page(page.encode(), "markdown")
    assert (first.headings, first.paragraphs) == (("Setup",), (Paragraph("Mind it."),))
    assert (second.headings, second.anchor) == (("Setup", "B"), "own")


@pytest.mark.parametrize(
    ("on_github", "anchors"), [(True, ["a--b", "a--b-1"]), (False, ["a-b", "a-b_1"])]
)
def test_anchors_are_made_as_the_publisher_makes_them(on_github, anchors):
    found = read_page(b"# A & B\nx\n# A & B\ny", "markdown", on_github=on_github)
    assert [each.anchor for each in found] == anchors


@pytest.mark.parametrize(
    ("format", "page"),
    [
        ("rst", ".. include:: {file}"),
        ("rst", ".. literalinclude:: {file}"),
        ("rst", ".. tab:: One\n\n   .. include:: {file}"),
        ("rst", ".. raw:: html\n\n   SECRET"),
        ("rst", ".. raw:: html\n   :file: {file}"),
        ("rst", ".. csv-table::\n   :file: {file}"),
        ("rst", ".. SECRET"),
        ("markdown", '--8<-- "{file}"\n\n```{{include}} {file}\n```'),
        ("markdown", "<script>SECRET</script>\n\n<!-- SECRET -->"),
        ("html", '<!DOCTYPE a [<!ENTITY x SYSTEM "file://{file}">]><p>&x;'),
        ("html", "<p hidden>SECRET<p style='display: none'>SECRET</p><style>SECRET</style>"),
    ],
)
def test_nothing_included_raw_or_hidden_is_read(tmp_path, format, page):
    (file := tmp_path / "other.txt").write_text("SECRET")
    read = " ".join(texts(page.format(file=file) + "\n\nShown.\n", format))
    assert "Shown." in read
    assert "SECRET" not in read


def test_characters_that_act_on_a_screen_are_dropped():
    assert texts("Safe\x1b[2J \u202etext\U000e0041.", "text") == ["Safe text."]


@pytest.mark.parametrize(
    ("page", "reason"),
    [
        ("*a " * 5000, "never closed"),
        (":a" * 5000, "a word of over"),
        ("word " * 30_000, "a paragraph of over"),
        ("".join(f"{' ' * depth}x\n\n" for depth in range(400)), "cannot be parsed"),
        ("".join(f"{' ' * depth}.. tab::\n\n" for depth in range(20)), "nested too deeply"),
    ],
    ids=["unclosed", "word", "long", "deep", "directives"],
)
def test_a_page_that_docutils_would_be_slow_over_is_refused(page, reason):
    with pytest.raises(Unreadable, match=reason):
        read_page(page.encode(), "rst")


def test_a_page_of_nothing_but_headings_is_refused():
    with pytest.raises(Unreadable, match="headings"):
        read_page(b"<h1>a</h1>b" * 5000, "html")


@settings(max_examples=40)
@given(st.lists(st.tuples(st.text("ab .A。", max_size=30), st.integers(1, 200)), max_size=6))
def test_cutting_loses_no_prose_and_bounds_each_excerpt(paragraphs):
    given = [Paragraph(text * times) for text, times in paragraphs]
    excerpts = [text_of(excerpt) for each in passages(given) for excerpt in each.excerpts]
    assert "".join("".join(excerpts).split()) == "".join(text_of(given).split())
    assert all(len(each) < 3000 for each in excerpts)


def test_an_abbreviation_ends_no_sentence():
    found = sentences("Use a pool, e.g. Redis. It takes 2.5 s (or less.) Done.")
    assert found == ["Use a pool, e.g. Redis.", "It takes 2.5 s (or less.)", "Done."]


@pytest.mark.parametrize(
    ("base", "source", "by_sphinx", "url"),
    [
        ("/d", "a/b c.rst", False, "/d/a/b%20c.html"),
        ("/d/", "a/b.md", False, "/d/a/b/"),
        ("/d/", "a/index.md", False, "/d/a/"),
        ("/d/", "b.md", True, "/d/b.html"),
        ("/d/", "b.html", False, "/d/b.html"),
        ("/d/{page}/", "a/index.txt", True, "/d/a/"),
        ("/acme/blob/main/docs", "b.md", False, "/acme/blob/main/docs/b.md"),
        ("", "b.md", False, ""),
    ],
)
def test_a_file_links_to_where_it_is_published(base, source, by_sphinx, url):
    assert page_url(base, source, by_sphinx=by_sphinx) == url
