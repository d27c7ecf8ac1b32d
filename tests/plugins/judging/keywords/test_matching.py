import re
import unicodedata
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scout_core import Dossier, Hits, Keyword, Post
from scout_keywords._matcher import KeywordMatcher
from scout_keywords.api import Finder, fold


def matcher_of(*keywords):
    keywords = tuple(Keyword(each) if isinstance(each, str) else each for each in keywords)
    return KeywordMatcher([Dossier(project="p", keywords=keywords)])


def finds(keyword, text, *links):
    matcher = matcher_of(keyword)
    found = bool(matcher.match(Post(text=text, links=links)))
    assert matcher.may_match(" ".join([text, *links])) or not found
    return found


@pytest.mark.parametrize(
    ("keyword", "text"),
    [
        ("C++", "moving to C++."),
        ("C++", "now on c++17"),
        ("C#", "is C# ok?"),
        (".NET", "we run .NET"),
        ("数据库", "求推荐数据库工具"),
        ("Rust", "我用Rust写的"),
        ("Rust", "Rustで書いた"),
        ("러스트", "러스트를 배운다"),
        ("ภาษา", "เรียนภาษาไทย"),
        ("データ", "ﾃﾞｰﾀベース"),
        ("cafe", "Café"),
        ("cafe", "Cafe\u0301!"),
        ("cafe", "ＣＡＦＥ"),
        ("café", "a CAFE"),
        ("strasse", "die Straße"),
        ("lodz", "Łódź"),
        ("istanbul", "İSTANBUL"),
        ("كتاب", "هذا كِتَاب"),
        ("rust", "𝐑𝐮𝐬𝐭 is bold"),
        ("rust", "Rust™"),
        ("rust", "#rust🦀"),
        ("rust", "_Rust_'s borrow checker"),
        ("rust", "Rust+Go"),
        ("AI", "Große l’AI"),
        ("AI", "the 'ai' of AI's"),
        ("acme", "l'équipe d'acme"),
        ("database", "data\u00adbase"),
        ("what's new", "What’s new"),
        ("🦀", "love🦀it"),
        ("->", "a -> b"),
        ("embedded database", "an embedded\r\n\t database"),
        ("embedded  database", "embedded\u00a0database"),
        (Keyword("Go", case_sensitive=True), "written in Ｇｏ"),
    ],
)
def test_finds(keyword, text):
    assert finds(keyword, text)


@pytest.mark.parametrize(
    ("keyword", "text"),
    [
        ("C++", "plain C on my network"),
        ("C#", "plain C on my network"),
        (".NET", "plain C on my network"),
        (".NET", "see example.net"),
        ("C", "C++ or C#"),
        ("Rust", "trust"),
        ("AI", "j’ai, J'AI, je l'ai, je n’ai"),
        ("D", "I'd, I’D"),
        ("RE", "we're"),
        ("Don", "don’t"),
        ("Rust", "rusty"),
        ("caf", "café"),
        ("кот", "который"),
        ("कम", "कमी"),
        ("ハ", "バス"),
        ("가", "각"),
        ("embedded database", "embedded. Database"),
        (Keyword("Go", case_sensitive=True), "let's go, GO"),
    ],
)
def test_does_not_find(keyword, text):
    assert not finds(keyword, text)


def test_link_targets_are_searched_each_by_itself():
    assert finds("acmedb", "look", "https://example.org/acmedb/start")
    assert finds("数据库", "look", f"https://example.org/wiki/{quote('数据库')}")
    assert not finds("look https", "look", "https://example.org")


def test_each_project_gets_its_own_words_as_it_spells_them_and_in_its_order():
    one = Dossier(project="one", keywords=(Keyword("Shell script"), Keyword("SHELL")))
    two = Dossier(
        project="two",
        description="Beaches.",
        weak_keywords=(Keyword("shell"),),
        exclude=(Keyword("hiring"),),
    )
    other = Dossier(project="other", keywords=(Keyword("zsh"),))
    matcher = KeywordMatcher([one, two, other])
    assert matcher.match(Post(text="hiring: shell script shell")) == {
        "one": Hits(("Shell script", "SHELL")),
        "two": Hits((), ("shell",), ("hiring",)),
    }
    assert not matcher.may_match("hiring a nutshell \ud800")


def test_spans_are_slices_of_the_text_as_written():
    text = "Die  Straße: ﬁne Cafe\u0301, shell \n script; trust"
    finder = Finder(["strasse", "fine", "cafe", "shell", "shell script", "rust"])
    shown = [text[start:end] for start, end in finder.spans(text)]
    assert shown == ["Straße", "ﬁne", "Cafe\u0301", "shell \n script"]
    assert Finder([]).spans(text) == []


tricky = st.text("abAB1 \n.+#-%éßİﬁＡ数가각ハバ🦀™\u0301\u200b\0", max_size=12)
anything = tricky | st.text(max_size=12)
words = anything.filter(lambda text: fold(text).strip() and text.strip())


@given(words, anything, anything)
def test_a_keyword_between_spaces_is_found_in_every_unicode_form(keyword, before, after):
    for form in ("NFC", "NFD"):
        assert finds(keyword, unicodedata.normalize(form, f"{before} {keyword} {after}"))


@given(st.lists(words, min_size=1, max_size=4), st.lists(anything, max_size=4), st.randoms())
def test_the_quick_test_never_loses_a_match(keywords, filler, random):
    text = "".join(random.sample(keywords + filler, len(keywords + filler)))
    matcher = matcher_of(*keywords)
    assert matcher.may_match(text) or not matcher.match(Post(text=text))


@given(st.from_regex(r"[ab]{1,2}( [ab]{1,2}){0,2}", fullmatch=True), st.text("abAB1 \n.,"))
def test_plain_words_match_as_a_regular_expression_would(keyword, text):
    pattern = r"\b" + keyword.replace(" ", r"\s+") + r"\b"
    assert finds(keyword, text) == bool(re.search(pattern, text, re.IGNORECASE))


@given(st.text("abAB1 \n\t.,"))
def test_spans_in_plain_text_are_those_of_a_regular_expression(filler):
    text = f"{filler} ab {filler}"
    expected = [match.span() for match in re.finditer(r"\bab\b", text, re.IGNORECASE)]
    assert Finder(["ab"]).spans(text) == expected


@given(words, anything, anything)
def test_a_span_holds_the_keyword(keyword, before, after):
    text = f"{before} {keyword} {after}"
    spans = Finder([keyword]).spans(text)
    assert spans
    assert all(fold(keyword).strip() in fold(text[start:end]) for start, end in spans)


def test_a_keyword_is_found_among_many_accents():
    assert finds("cafe", "àáâãäåçèêëìíîïñòóôõö café")
