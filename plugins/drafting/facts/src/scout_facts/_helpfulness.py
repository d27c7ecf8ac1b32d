"""Whether a reply would help. A fact can match a post's words and still be the wrong thing to say.

The post's `intent` label decides where it has one. English cue words make up for a label that is
missing or too coarse, and tell which of its clauses ask, complain or merely state.
"""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache

from attrs import frozen

from scout_core import Case, Dossier, Draft, Fact, Proposal

from ._topics import name_pattern
from ._words import Terms, terms

_CHARACTERS_READ = 5000
# A post is read in lower case, since patterns that ignore case take three times as long.
_CLAUSE_END = re.compile(r"(?<=[.!?;])\s+|(?<=[。！？])|\n+|,? (?=(?:but|though|however)\b)")
_NOT_PROSE = re.compile(r"(?s)```.*?```|https?://\S+")
_QUESTION = re.compile(
    r"""(?x) [?？؟] | (?:^|[,:]\ )\W*(?:(?:and|but|so|hi|hey|hello)\W+)?
      (?: (?:how|why|where|when|which|who|what(?!\ an?\b))(?!\ (?:i|we)\b)
        | (?:can|could|do|does|did|is|are|will|would|should|may)\ (?!not\b|be\b)\w+\ \w+
        | any(?:one|body|\ (?:way|idea|tip|advice))s? )\b
    """
)
_NEED = re.compile(
    r"""(?x) \b(?:
      (?:i|we)(?:['’]\w+)?\ (?:[\w'’]+\ ){0,2}(?:need|want|require|wish|(?:have|got)\ to|must)
    | (?:['’]d|would)\ (?:\w+\ )?(?:like|love|prefer) | would\ be\ (?:nice|great|good|useful)
    | (?:looking|searching|hoping)\ (?:for|to) | (?:trying|want|wanting)\ to | wondering | curious
    | (?:not\ sure|unsure|know|understand)\ (?:how|if|whether|why|what|where) | in\ need\ of
    | (?:n['’]t|not)\ (?:find|figure\ out)
    | please | help\ (?:me|us) | (?:tell|show)\ me )\b | ^\W*(?:need|want|seeking|help)\b
    """
)
_TROUBLE = re.compile(
    r"""(?x) n['’]t\b | \b(?:
      not | cannot | (?:ca|wo|do|does|did|is|has)nt | unable | never | no\ longer | stopped
    | broke\w* | breaks | crash\w* | fail\w* | hang(?:s|ing) | hung | stuck | freez\w+ | froze\w*
    | leak\w* | corrupt\w* | deleted | destroyed | wiped | ruined | mangled | ate | lost | missing
    | wrong\w* | incorrect\w* | declined | rejected | refus\w+ | slow\w* | buggy | furious | angry
    | terrible | awful | unusable | (?:an|this|getting|get|got)\ (?:errors?|exception) )\b
    """
)
_LEAVING = re.compile(
    r"""(?x) \b(?:
      (?:mov|switch|migrat)\w+\ (?:away|off) | no\ longer\ us\w+ | stopped\ using | uninstalled
    | ditch(?:ed|ing) | g[ai]v\w+\ up\ on | (?:['’]m|['’]re|am|are)\ (?:done\ with|leaving|dropping)
    | (?:mov|switch|migrat)(?:ed|ing)\ (?:\w+\ ){0,2}(?:from|to) | in\ favou?r\ of | goodbye )\b
    """
)
_HAS_A_FEATURE = re.compile(
    r"""(?x) \b(?:
      add(?:s|ed) | support\w* | now | includes | ships | comes\ with | offers | provides | allows
    | lets | introduced | released | built.in | by\ default | has\ (?!been) | can\ )
    """
)
_REMEDY = re.compile(
    r"""(?ix) ^(?:if|when)\b | \b(?:
      avoid | prevent | disabl | (?:turn|switch)\w*\ (?:\w+\ )?off | opt\ out | undo | revert
    | restor | recover | roll\w*\ ?back | work\ ?around | (?:fixed|resolved|solved)\ (?:in|by)
    | troubleshoot | restart | retr(?:y|ie) | reset | refund | upgrad | instead
    | to\ (?:stop|keep|limit|free|skip|exclude|reduce|speed) )
    """
)
_REQUIREMENT = re.compile(r"(?i)\b(?:requires|needs|must)\b")
_TITLE = re.compile(r"(?:[^\s.!。！]+\s+){0,5}[^\s.!。！]+")
_NOT_A_TITLE = re.compile(
    r"""(?x) \b(?:
      i | we | my | our | is | are | was | were | has | have | just | lov\w+ | like | thanks?
    | great | good | nice | best | awesome | amazing | rocks | finally )\b
    """
)
_ASKS_WHETHER = re.compile(r"(?:can|could|does|do|will|would|is|are)\b")
_NOT_ASKING = {
    "praise": "It is praise, and asks for nothing.",
    "mention": "It makes a statement, and asks for nothing.",
    "leaving": "Its author is leaving, which calls for a person and not for a fact.",
}


@frozen(slots=False)
class _Clause:
    text: str
    dossier: Dossier
    is_title: bool = False

    # Most posts are settled by their label, or by the first of these that is looked at.
    @cached_property
    def asks(self) -> bool:
        """It is a question, or a stated need."""
        return self.is_title or _asks(self.text)

    @cached_property
    def complains(self) -> bool:
        return not self.is_title and bool(_TROUBLE.search(self.text))

    @cached_property
    def terms(self) -> Terms:
        return _terms(self.text, self.dossier)


def reason_to_abstain(case: Case, facts: Sequence[Fact] = ()) -> Proposal | None:
    """Return an abstention if the post wants no reply, or if one of these facts would not help."""
    clauses = _clauses(case.post.text[:_CHARACTERS_READ].lower(), case.dossier)
    intent = _intent(case, clauses)
    if intent in _NOT_ASKING:
        return _abstention("asks_nothing", _NOT_ASKING[intent])
    for fact in facts:
        if _was_just_said(fact, clauses, case.dossier):
            return _abstention("already_said", f"Its author already says what {fact.id!r} does.")
        if asks_its_question(case, fact):
            continue
        if _offers_the_cause(fact, clauses, case.dossier, is_problem=intent == "problem"):
            reason = f"It reports a problem, and {fact.id!r} offers no way out of it."
            return _abstention("no_remedy", reason)
    return None


def is_announcement(text: str, intent: str | None) -> bool:
    """Whether it is a bare title in which neither the label nor a cue word finds a question.

    A fact that clearly matches one is still worth a draft, but no fact is missing for it.
    """
    text = text[:_CHARACTERS_READ].lower()
    return intent in _NOT_ASKING and _is_title(text) and not _asks(text)


def asks_its_question(case: Case, fact: Fact) -> bool:
    """Whether the post has, word for word, a question that the operator says the fact answers."""
    post = _words(case.post.text[:_CHARACTERS_READ])
    return any(each in post for each in map(_words, fact.questions) if len(each.split()) > 3)


def _words(text: str) -> str:
    return f" {' '.join(re.findall(r'\w+', text.casefold()))} "


def _abstention(cause: str, reason: str) -> Proposal:
    return Proposal(Draft("abstain", abstain_reason=reason), details={"cause": cause})


@lru_cache(maxsize=64)
def _clauses(text: str, dossier: Dossier) -> tuple[_Clause, ...]:
    if _is_title(text):
        return (_Clause(text, dossier, is_title=True),)
    parts = filter(None, map(str.strip, _CLAUSE_END.split(_NOT_PROSE.sub(" ", text))))
    return tuple(_Clause(part, dossier) for part in parts)


def _is_title(text: str) -> bool:
    """A post such as "Acme on Windows" states nothing. It asks about its subject."""
    cues = (_NOT_A_TITLE, _TROUBLE, _LEAVING)
    return bool(_TITLE.fullmatch(text.strip())) and not any(cue.search(text) for cue in cues)


def _asks(text: str) -> bool:
    return bool(_QUESTION.search(text) or _NEED.search(text))


def _terms(text: str, dossier: Dossier) -> Terms:
    return terms(name_pattern(dossier).sub("", text))


def _intent(case: Case, clauses: Sequence[_Clause]) -> str:
    """Go by the label, unless the words plainly ask for something that the label misses."""
    label = case.labels.get("intent")
    if label not in (None, *_NOT_ASKING):
        return str(label)
    if label == "praise":
        return "question" if any(_asks(clause.text) for clause in clauses) else label
    asks = any(clause.asks for clause in clauses)
    if any(_LEAVING.search(each.text) for each in clauses) and (label == "leaving" or not asks):
        return "leaving"
    if asks:
        return "question"
    complains = label != "leaving" and any(clause.complains for clause in clauses)
    return "problem" if complains or _is_expected(clauses, case.dossier) else label or "mention"


def _is_expected(clauses: Sequence[_Clause], dossier: Dossier) -> bool:
    """Whether the post says what a fact's `questions` list as calling for that fact."""
    if not (complaints := _complaints(dossier)):
        return False
    said = {term for clause in clauses for term in clause.terms}
    return any(len(each & said) > max(1, len(each) / 2) for each in complaints)


@lru_cache(maxsize=64)
def _complaints(dossier: Dossier) -> list[Terms]:
    questions = (question for fact in dossier.facts for question in fact.questions)
    return [_terms(question, dossier) for question in questions if _is_complaint(question)]


def _was_just_said(fact: Fact, clauses: Sequence[_Clause], dossier: Dossier) -> bool:
    """Whether a clause states the fact, and no question goes back to it."""
    for said in (_terms(phrasing, dossier) for phrasing in fact.phrasings):
        asked = {term for each in clauses if each.asks for term in each.terms & said}
        for clause in (each for each in clauses if not (each.asks or each.complains)):
            shared = len(clause.terms & said)
            enough = 2 if _HAS_A_FEATURE.search(clause.text) else max(2, 0.6 * len(said))
            if shared and shared >= min(enough, len(said)) and asked <= clause.terms:
                return True
    return False


def _offers_the_cause(
    fact: Fact, clauses: Sequence[_Clause], dossier: Dossier, *, is_problem: bool
) -> bool:
    """Whether the post's complaint, and not its question, is what matched a fact with no remedy."""
    if any(map(_REMEDY.search, fact.phrasings)) or any(map(_is_complaint, fact.questions)):
        return False
    if not any(clause.asks for clause in clauses):
        return is_problem
    if _REQUIREMENT.search(fact.text):  # Whoever asks why it fails may not have met it.
        return False
    topic = _terms(" ".join([fact.text, *fact.questions]), dossier)
    blamed = {t for each in clauses if each.complains and not each.asks for t in each.terms & topic}
    asked = {term for each in clauses if each.asks for term in each.terms & topic}
    return (is_problem or bool(blamed)) and asked <= blamed


def _is_complaint(question: str) -> bool:
    """A fact that lists a complaint among its questions is the operator's answer to it."""
    if _ASKS_WHETHER.match(question := question.lower()):
        return False
    is_statement = not _asks(question) and question.count(" ") > 2
    return is_statement or question.startswith("why") or bool(_TROUBLE.search(question))
