from hypothesis import assume, given
from hypothesis import strategies as st

from scout_core import Draft, Segment
from scout_gates.api import check_draft, check_prohibitions, check_text
from tests.plugins.drafting.gates.support import DOSSIER, LINK, PLATFORM, codes, says

STATEMENTS = [says(text, fact.id) for fact in DOSSIER.facts for text in fact.phrasings]
supported = st.lists(
    st.sampled_from([*STATEMENTS, LINK, Segment("framing", "Hope this helps!")]),
    min_size=1,
    max_size=6,
)
letters = st.text("abcxyz", min_size=1, max_size=8)
invisible = st.text("\u200b\u200d\u00ad\u2060\ufeff\ufe0f\u3164\U000e0041", max_size=2)


@given(supported)
def test_the_dossiers_words_pass_and_read_back_as_written(segments):
    draft = Draft("answer", tuple(segments))
    checked = check_text(draft.render(DOSSIER), DOSSIER, PLATFORM)
    assert (codes(*segments), checked.violations, checked.draft) == ([], (), draft)


@given(supported, letters, st.data())
def test_letters_added_anywhere_block_the_text(segments, added, data):
    text = Draft("answer", tuple(segments)).render(DOSSIER)
    at = data.draw(st.integers(0, len(text)))
    assert check_text(text[:at] + added + text[at:], DOSSIER, PLATFORM).violations


@given(st.sampled_from(STATEMENTS), st.sampled_from(DOSSIER.facts), supported)
def test_no_fact_lends_its_words_to_another(statement, fact, rest):
    assume(statement.fact_id != fact.id)
    assert codes(*rest, says(statement.text, fact.id)) == ["safe_phrasing"]


@given(st.data())
def test_a_prohibited_phrase_cannot_be_disguised(data):
    def disguise(letter):
        forms = [letter, letter.upper(), chr(ord(letter) + 0xFEE0)]
        return data.draw(st.sampled_from(forms)) + data.draw(invisible)

    assert check_prohibitions("".join(map(disguise, "risk-free")), DOSSIER)


@given(letters, invisible, st.sampled_from(".。．｡․"), invisible, letters)
def test_no_domain_passes_as_a_question(name, before, dot, after, ending):
    question = Segment("question", f"Is it on {name}{before}{dot}{after}{ending}?")
    assert codes(question, posture="ask") == ["url_allowlist"]


@given(st.sampled_from(["declarative", "framing", "question"]), st.text(st.characters()))
def test_arbitrary_text_is_blocked_without_a_crash(type, text):
    assert check_draft(Draft("ask", (Segment(type, text, "licence"),)), DOSSIER, PLATFORM)
    assert check_text(text, DOSSIER, PLATFORM).violations
