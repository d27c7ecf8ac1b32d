"""How English asks for an alternative, or compares two things. Each name has been masked."""

import re

RIVAL, OURS = "\ue000", "\ue001"

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")
_NOT_PROSE = re.compile(r"(?s)```.*?```|https?://\S+")
_MARKUP = re.compile(r"[`*_\"“”#@]")
_LONGEST_SENTENCE = 600


# In "replace nginx config" the name only says which config, so a noun must not follow it.
_ITSELF = r"""RIVAL(?=\s*($ | [,.;:!?)/\u2013\u2014-] | v?\d | (and | or | but | for | that | which
    | with | in | on | at | as | after | because | since | so | when | if | by | out | asap | soon
    | now | today | this | these | next | anymore | altogether | completely | entirely | please
    | i | we | you | to (be | some\w+))\b))"""


def _pattern(source: str) -> re.Pattern[str]:
    """A space or a new line stands for any gap between words, unless a backslash ends the line.

    `~` stands for up to seven more words, and ITSELF for the rival with no noun after it.
    """
    source = re.sub(r"\\\n\s*", "", source.replace("ITSELF", _ITSELF))
    source = " ".join(source.split()).replace(" | ", "|")
    source = source.replace(" ~ ", r"(?:\s+[^\s.!?]+){0,7}?\s+").replace(" ", r"\s+")
    source = source.replace("RIVAL", RIVAL).replace("OURS", OURS).replace("'", "['’]?")
    return re.compile(source, re.IGNORECASE)


_ALTERNATIVE = _pattern(r"""
    \b(alternatives? | replacements? | substitutes? | successors? | equivalents? | competitors?)
      (to | for | of) (the )?(\S+ (or | and) )?RIVAL
    | RIVAL[\s-]+(alternative | replacement | substitute | equivalent | competitor | clone)s?\b\
      (?!\sof\b)
    | RIVAL-(like | style)\b | \bif not ITSELF
    | \b(what | which | (some | any)\w* | an?\s\w+ | use | using | options?) (\S+ ){0,4}\
      (instead of | in place of | other than | apart from | similar to | like | take on
      | \w+er (\w+ ){0,2}than | (more | less) (\w+ ){1,3}than | (that | which) is(n't | \snot))
      (using )?ITSELF
    | \b(what | which) (\S+ ){0,4}besides ITSELF
""")
_WANTING = _pattern(r"""
    \? | \b(looking | searching | hunting) (for | at | into)\b | \b(recommend | suggest)\w*
    | \bany(one | body)\b | \b(evaluating | exploring | considering | researching | wondering)\b
    | \b(i | we)('\w+)? (\w+ ){0,2}(need | want | wish | would like)\b | \b'd (like | love)\b
    | ^\W*(need | want | wanted | seeking | any | best | what | which | who)\b
    | \b(is | are) there\b | \b(time | trying | have | going) to (find | look)\b | \bin search of\b
""")
_ONLY_THE_WISH = _pattern(r"""
    ^\W*(\w+\W+){0,2}(RIVAL alternatives? | (alternatives? to | replacing) RIVAL)\
      (\W*$ | \s(for | that)\b)
""")
_LEAVING = _pattern(r"""
    \b((looking | want(ing)? | need | trying | time | planning | about | ready | like | love | going
      | (some | any)thing | how) to | thinking (of | about) | considering
      | (should | can) (i | we) | anyone( here)? | who( has)? | (i | we)('m | 're | \sam | \sare))
      (ditch | drop | dump | replac | leav | abandon | retir | stop\w* using
      | (get | got)\w* (rid of | off | away from)
      | (mov | switch | migrat)\w* ((away | on) from | off( of)? | from))\w* ITSELF
    | ^\W*(mov | switch | migrat)ing (away from | off( of)?) ITSELF
""")
_FED_UP = _pattern(r"""
    \b(tired of | sick of | fed up with | done with | had (it with | enough of) | hate | hating
      | can't stand | frustrated (with | by) | burn(ed | t) by | outgr[eo]wn? | giving up on)
      (\w+ing )?(with )?RIVAL
""")
_ASKING_AROUND = _pattern(r"""
    \bwhat('s | \s\w+) (everyone | everybody | people | you( all | \sguys)? | folks) us(e | ing)\b
    | \b(suggestions | recommendations | alternatives? | options | better way | shopping around)\b
""")
_SOMETHING_ELSE = _pattern(r"""
    \b(any | an | some | good | better | for | the | what | at)
      (\w+ )?(alternatives? | replacements? | other (options | tools))\
      (\W*$ | \s(out there | do | are | would | that | since | because)\b)
    | ^\W*alternatives?\W*$
    | \b(something | anything) (else | new | \w+er)(\W*$ | \s(out there | i | we | that | pl\w+)\b)
    | \bwhat else (is (out )?there | (do | can | should) \w+ use)\b
    | \b(use | using | try | recommend | pick) instead\W*$ | \b(switch | move | migrate) to\W*$
""")
_ONE_TO_THE_OTHER = r"""
    A,? (vs? | versus | [<>]+ | over | against) B | A,? or ~ B.*\?
    | \b(switch | migrat | mov | went | go | came | coming | back | port)\w* ~ A ~ B
    | A ~ that B (does | do | can)(n't | \snot)
"""
_SIDE_BY_SIDE = [
    _pattern(_ONE_TO_THE_OTHER.replace("A", first).replace("B", second))
    for first, second in ((RIVAL, OURS), (OURS, RIVAL))
]
_CONTRAST = _pattern(r"""
    \b(than | compar\w+ | differen\w+ | benchmark\w* | between | instead | unlike | whereas
      | prefer\w* | pros | beats? | wins? | replac\w+ | alternative | favou?r | cho+se
      | pick | ditch\w* | swapp\w+ | better | worse | faster | slower | easier | simpler
      | stacks? up | which one | tried both | coming from)\b
    | \bas \w+ as (RIVAL | OURS) | ,\s*while (RIVAL | OURS)
""")


def wants_alternative(text: str) -> bool:
    """To offer something as an alternative is not to want one."""
    sentences = _sentences(text)
    for sentence, following in zip(sentences, [*sentences[1:], ""], strict=True):
        if RIVAL not in sentence:
            continue
        if _LEAVING.search(sentence) or _ONLY_THE_WISH.search(sentence):
            return True
        if _ALTERNATIVE.search(sentence) and _WANTING.search(sentence):
            return True
        if _FED_UP.search(sentence) and _ASKING_AROUND.search(f"{sentence} {following}"):
            return True
        if any(_SOMETHING_ELSE.search(e) and _WANTING.search(e) for e in (sentence, following)):
            return True
    return False


def compares(text: str) -> bool:
    sentences = _sentences(re.sub(r"(?i)\bvs\.", "vs", text))
    both = (each for each in sentences if RIVAL in each and OURS in each)
    return any(pattern.search(each) for each in both for pattern in (_CONTRAST, *_SIDE_BY_SIDE))


def _sentences(text: str) -> list[str]:
    prose = _MARKUP.sub("", _NOT_PROSE.sub(" ", text))
    return [" ".join(each.split())[:_LONGEST_SENTENCE] for each in _SENTENCE_END.split(prose)]
