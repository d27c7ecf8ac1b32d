"""Turns of phrase in English that suggest an intent. The fit decides how much each one counts.

They are matched against a post's words in lower case, with a space on either side of each word,
no apostrophes, a full stop at the end of each line, and `_project_` for the project's name.
"""

import re2  # type: ignore[import-untyped]

_START = r"(?:[.?!:]|but|and|so|also|hi|hey|hello|ok)"
_LEAVE = (
    r"(?:leav|left|ditch|drop|dump|abandon|quit|uninstall|cancel|delet|remov|rip|retir|sunset"
    r"|deprecat|scrap|outgr|replac|swap|wip|kill|decommission)\w*"
)
_MOVE = r"(?:switch|mov|migrat|transition|port|jump|hop|convert|com|came|churn)\w*"

_PATTERNS = {
    "asks": rf"{_START} (?:(?:is|are|does|do|can|should|will|has|did|am|was) (?:i|we|it|there|this"
    r"|that|my|the|_project_|anyone|anybody|someone|you|u)|(?:whats|wheres|which|any))",
    "asks how": r"(?:how|where|what|which \w+|when) (?:do|does|can|should|would|is|are|will|did)"
    r"|how (?:much|many|long|hard|well)",
    "asks around": r"any(?:one|body)(?: here)? (?:know|knows|tried|used?|using|have|got|running)"
    r"|(?:can|could) (?:some|any)(?:one|body)|any (?:ideas?|tips|advice|pointers|recs|gotchas)",
    "asks for a way": r"(?:is|was) there (?:an?|any|some\w*)|is it (?:possible|safe|worth|ok|okay"
    r"|normal)|(?:best|right|recommended|easiest|proper) way|difference between",
    "wonders": r"wonder(?:ing)?|curious|not sure (?:if|how|what|whether|where|which)|figure out"
    r"|(?:dont|cant) (?:get|understand|tell)|confused|(?:like|love|want|need) to know"
    r"|need (?:help|advice)|new to"
    r"|looking for|(?:quick|dumb|noob|stupid|silly) q\w*",
    "does not work": r"(?:not|\w+nt|cannot|no longer|never|stop\w*|quit)(?: even| be| seem to)?"
    r" (?:work|load|open|start|connect|sync|run|respond|launch|boot|install|compil|build|sav|show"
    r"|play|upload|download|log|sign|updat|fir|arriv|detect|recogni|render|pick|help|fix|send)\w*",
    "cannot": r"(?:i|we) (?:still |just |now )?(?:cant|cannot|can not|couldnt)|unable to|wont let"
    r"|not able to|no luck|nothing (?:happens|works|loads)|does nothing|locked out",
    "persists": r"still (?:\w+ )?(?:broken|happen|get|see|fail|crash|hav|not|no|cant|doesnt"
    r"|there)\w*"
    r"|same (?:here|error|issue|problem|thing|result|bug)|keeps? (?:on )?\w+ing|every time",
    "gets an error": r"(?:get|got|getting|gives?|giving|throws?|seeing|hit\w*|having|facing|into)"
    r" (?:\w+ ){0,3}(?:\w*errors?|\w*exceptions?|issues?|problems?|trouble|0s?)|(?:is"
    r"|_project_) down",
    "since an update": r"(?:since|after) (?:\w+ ){0,3}(?:updat|upgrad|patch|release|bump)\w*"
    r"|used to work|worked (?:fine|before)|(?:please|pls|plz) fix|fix (?:this|it)",
    "does harm": r"(?:_project_|it|update) (?:[^ .]+ ){0,2}(?:deleted|deletes|removed|removes|wiped"
    r"|dropped|drops|broke|breaks|ate|lost|left|leaves|killed|nuked|destroyed|overwrote|quits)",
    "is no better": r"no (?:difference|effect|change|better|dice|joy)|changed nothing|not (?:good"
    r"|great|cool|happy|ok)|(?:so|too|very|super|really) (?:slow|laggy|buggy)",
    "is resolved": r"(?:that|this|it) (?:fixed|worked|did the trick|solved|helped)|just works"
    r"|solved"
    r"|(?:works?|working) (?:now|great|perfectly|fine now|well|like a charm)|all good|sorted"
    r"|(?:no|zero|without|never had|not a single) (?:\w+ )?(?:issue|problem|crash|complaint"
    r"|regret)\w*",
    "would like": r"(?:would|itd|id|wed|thatd|could) (?:\w+ ){0,2}(?:love|like|nice|great|cool|good"
    r"|awesome|amazing|useful|helpful|handy|better|perfect|neat|lovely|help|appreciate\w*|kill"
    r"|pay)",
    "wishes": r"wish (?:\w+ )?(?:it|there|_project_|you|they|i could|we could)|if only|hop(?:e|ing)"
    r" (?:you|they|_project_|to see|for)|only thing|nice to have|bring back|waiting for",
    "asks for a feature": r"(?:please|pls|plz|kindly|(?:can|could|would|will) (?:you|u|we|they)"
    r"(?: guys| please| maybe| ever)?|should|needs? to) (?:add|make|support|allow|let|give|bring"
    r"|consider|include|provide|expose|have|get|publish|implement|put|offer|ship)",
    "names a feature": r"feature request|(?:ability|option|setting|way) (?:to|for)|be able to"
    r"|(?:let|give) (?:me|us)|support for|needs (?:an?|more|better|some)|there should|should be"
    r"|(?:_project_|it) should|(?:need|want) (?:_project_|it) to",
    "asks for plans": r"any (?:plans?|chance)|plans? (?:to|for|on)|on the roadmap|(?:how"
    r"|what) about",
    "recommends": r"recommend (?:it|this|_project_)|highly recommend|game ?changer|life ?saver"
    r"|saved? (?:me|my|us|our)|(?:live|imagine \w+|lived) without|blown away|well done|shout ?out"
    r"|(?:great|good|nice|amazing|awesome) (?:job|work)|hats off|props to|so (?:good|fast|nice)"
    r"|never (?:going back|leaving|looked back)|(?:love|loving|enjoying) (?:_project_|it|this)",
    "is amazed": r"(?:cant|cannot|couldnt) (?:believe how|get over|stop|recommend|fault"
    r"|be happier)",
    "gives up": rf"(?:i|we|ive|weve|im|were) (?:[^ .]+ ){{0,2}}{_LEAVE}",
    "drops it": rf"(?:{_LEAVE}|goodbye|bye|farewell|rid of|done with|up on|no more|without|out of"
    r"|instead of|off(?: of)?|other than|enough of|tired of|over) (?:my |our |all |of )?_project_",
    "moves from it": rf"{_MOVE} (?:[^ .]+ ){{0,4}}(?:from|off) _project_"
    r"|_project_ (?:\w+ )?to \w+ \.",
    "moves to it": rf"(?:{_MOVE}|back|went|going) (?:[^ .]+ ){{0,5}}to _project_"
    rf"|{_LEAVE} (?:[^ .]+ ){{1,4}}(?:for|with|of|use) _project_",
    "moves on": rf"{_MOVE} (?:away|off|on from|ship)|(?:going|went|gone|go) back to|elsewhere"
    r"|something else|(?:stop\w*|no longer|not|never|quit) (?:be )?(?:using|use|renew\w*)"
    r"|im (?:done"
    r"|out)|(?:giv\w+|gave) up|last straw|had enough|fed up|lost a customer|in favou?r of"
    r"|any ?more",
    "wants another": r"(?:alternatives?|replacements?) (?:to|for) _project_"
    r"|_project_ (?:alternatives?|replacements?)|(?:cancel|clos|delet)\w* (?:my|our) (?:\w+ )?"
    r"(?:account|subscription|plan)|uninstall\w*",
    "is a chore": r"[.:] (?:add|use|bump|update|upgrade|set ?up|configure|enable|run|apply|fix|pin"
    r"|integrate|install|adopt|introduce|implement|create) (?:[^ .]+ ){0,3}_project_",
}

_NAMES = list(_PATTERNS)
_LETTER = r"[\w\x{80}-\x{25ff}]"  # RE2's own \w has no accents, and no other alphabets.

_ALL = re2.Set.SearchSet()
for _pattern in _PATTERNS.values():
    _ALL.Add(f" (?:{_pattern}) ".replace(r"\w", _LETTER))
_ALL.Compile()


def phrases_in(line: str) -> list[str]:
    """The names of those that the line has, found in one pass."""
    return [_NAMES[index] for index in sorted(_ALL.Match(line) or ())]
