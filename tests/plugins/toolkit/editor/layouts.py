"""Strategies for dossiers, and for the many ways in which one can be typed."""

import json
import re

from hypothesis import strategies as st

from scout_core import Dossier, Examples, Fact, Keyword, KnownGap

AWKWARD = [
    "no",
    "1.10",
    "null",
    "Is it SOC 2?",
    "a: b",
    "PR #42",
    "- x",
    "*a",
    "数据库 🚀",
    "a\nb\n",
]
texts = st.sampled_from(["acme", "It is small", *AWKWARD]) | st.text(
    st.characters(exclude_categories=["Cs"]), min_size=1, max_size=6
).filter(str.strip)


def tuples(of, **how):
    return st.lists(of, max_size=3, **how).map(tuple)


ids = st.sampled_from("abcd")
facts = st.builds(Fact, ids, texts, safe_phrasings=tuples(texts), questions=tuples(texts))
FIELDS = {
    "name": st.just("") | texts,
    "description": texts,
    "keywords": tuples(st.builds(Keyword, texts, st.booleans())),
    "mute": tuples(texts),
    "team": tuples(texts),
    "examples": st.builds(Examples, tuples(texts), tuples(texts)),
    "facts": tuples(facts, unique_by=lambda each: each.id),
    "known_gaps": tuples(st.builds(KnownGap, ids, texts), unique_by=lambda each: each.id),
}
dossiers = st.builds(Dossier, project=st.just("acme"), **FIELDS)
changes = st.fixed_dictionaries({}, optional=FIELDS)


class Typist:
    """Types data as YAML, choosing each detail at random. Every comment is numbered."""

    def __init__(self, random):
        self.random, self.comments, self.anchors = random, [], {}

    def file(self, data):
        text = self.flow(data) if self.chance(0.15) else self.block(data, 0).lstrip("\n")
        text = self.random.choice(["", "---\n", f"{self.comment(1)}\n"]) + text
        text += self.random.choice(["", "\n", "\n...\n", "\n\n"])
        self.comments = [each for each in self.comments if each in text]
        text = text.replace("\n", self.random.choice(["\n", "\r\n", "\r"]))
        return text.encode(self.random.choice(["utf-8", "utf-8-sig", "utf-16"]))

    def chance(self, of):
        return self.random.random() < of

    def comment(self, chance=0.3):
        if not self.chance(chance):
            return ""
        self.comments.append(f"# note {len(self.comments)}.")
        return f"  {self.comments[-1]}"

    def key(self, key):
        return self.random.choice([key, key, key.title().replace("_", " "), f'"{key}"'])

    def scalar(self, text):
        if isinstance(text, bool):
            return "yes" if text else "no"
        if re.fullmatch(r"(?!null)\w[\w .]*[\w?]", text) and self.chance(0.8):
            return text
        return json.dumps(text, ensure_ascii=False) if text.isprintable() else _escaped(text)

    def shared(self, value, write):
        """An alias for a value that was typed before. Otherwise the value, perhaps anchored."""
        if (name := self.anchors.get(repr(value))) and self.chance(0.7):
            return f"*{name} "
        text = write()
        if repr(value) in self.anchors or not self.chance(0.4):
            return text
        self.anchors[repr(value)] = name = f"a{len(self.anchors)}"
        return f"&{name} {text}"

    def flow(self, value):
        if not isinstance(value, list | dict):
            return self.shared(value, lambda: self.scalar(value))
        return self.shared(value, lambda: self.brackets(value))

    def brackets(self, value):
        def gap():
            return f"{self.comment(0.6)}\n        " if self.chance(0.2) else " "

        if isinstance(value, list):
            items = [gap() + self.flow(item) for item in value]
            return f"[{','.join(items)}{',' * self.chance(0.2)}{gap()}]"
        pairs = [f"{gap()}{self.key(key)}: {self.flow(item)}" for key, item in value.items()]
        return f"{{{','.join(pairs)}{gap()}}}"

    def block(self, value, indent):
        lines, margin = "", "\n" + " " * indent
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if self.chance(0.15):
                lines += margin[:-2] or "\n"
                lines += self.comment(1)[2:]
            if isinstance(key, int):
                lines += f"{margin}-{self.value(item, indent, in_list=True)}"
            elif self.chance(0.1) and "<<" not in lines:
                lines += f"{margin}<<: {self.flow({key: item})}"
            else:
                lead = f"? {key}{margin}" if self.chance(0.05) else self.key(key)
                lines += f"{margin}{lead}:{self.value(item, indent, in_list=False)}"
        return lines

    def value(self, value, indent, in_list):
        deeper = indent + self.random.choice([2, 4])
        if isinstance(value, list) and len(value) == 1 and self.chance(0.2):
            value = value[0] if "," not in str(value[0]) else value
        if isinstance(value, str) and re.fullmatch(r"\w[\w :#]*\w", value) and self.chance(0.2):
            return f" {self.random.choice('|>')}-{self.comment()}\n{' ' * deeper}{value}"
        if not isinstance(value, list | dict) or self.chance(0.35):
            return f" {self.flow(value)}{self.comment()}"
        if in_list and self.chance(0.8):
            text = self.block(value, deeper)
            return text[indent + 2 :] if not text.lstrip().startswith("#") else text
        deeper = indent if isinstance(value, list) and self.chance(0.3) else deeper
        return " " + self.shared(value, lambda: self.comment() + self.block(value, deeper))


def _escaped(text):
    return '"' + "".join(f"\\U{ord(each):08x}" for each in text) + '"'
