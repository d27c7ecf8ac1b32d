"""The `scout` house: Scout's relevance filter, learning from acceptance judgments."""

import json
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from attrs import field, frozen, validators

from scout_core import ConfigError, Dossier, Post, Workspace, read_yaml, structure
from scout_embedding import EMBEDDER
from scout_learning.api import Example, Scorer, fit

from ._hashing import canonical, digest, file_digest
from ._protocols import Consequence, HouseFault, Reply, Setting
from ._state import File, State, manifest_of, read_folder

NOTES, EXAMPLES, RETENTION, SCORER = "notes.yaml", "examples.jsonl", "retention.yaml", "scorer.json"
_PACKAGES = ("scout_embedding", "scout_keywords", "scout_learning")


@frozen(kw_only=True)
class _Options:
    threshold: float = field(default=0.5, validator=[validators.gt(0), validators.lt(1)])


@frozen(kw_only=True)
class _Retention:
    max_grades: int = field(default=10_000, validator=validators.gt(0))


@frozen(kw_only=True)
class _Posted:
    text: str = field(metadata={"shorthand": True})
    parent_text: str = ""
    links: tuple[str, ...] = ()

    def post(self) -> Post:
        return Post(text=self.text, parent_text=self.parent_text, links=self.links)


@frozen(kw_only=True)
class _Graded:
    post: _Posted
    relevant: bool


@frozen
class _Theory:
    notes: Dossier | None
    examples: list[Example]
    retention: _Retention


class ScoutHouse:
    def __init__(self, workspace: Workspace, setting: Setting) -> None:
        declared = setting.declaration
        self._options = structure(declared.house.options, _Options, "house.options")
        rules = declared.state
        if not (rules.seed and (setting.folder / rules.seed / NOTES).is_file()):
            raise ConfigError(f"state.seed: name a folder that holds {NOTES}, a dossier")
        if not (rules.is_derived(SCORER) and rules.may_change(EXAMPLES)):
            raise ConfigError(f"state: list {EXAMPLES} as mutable, and {SCORER} as derived")
        if "acceptance" not in declared.external_inputs:
            raise ConfigError("external_inputs: the scout house learns from acceptance; list it")
        for name in filter(None, (rules.seed, rules.replacement)):
            _theory(read_folder(setting.folder / name), f"{name}/")
        self._embedder = workspace.get(EMBEDDER, "embedding")
        self._calibrations = workspace.root / "calibrations"
        self._state: State = {}
        self._sources = ""
        self._fitted: tuple[str, Scorer | None] | None = None

    def machinery(self) -> Mapping[str, str]:
        found = {"the house": file_digest(Path(__file__))}
        for package in _PACKAGES:
            folder = Path(str(getattr(find_spec(package), "origin", ""))).parent
            files = [*folder.glob("*.py"), *folder.glob("calibrations/*.json")]
            found[package] = digest({path.name: file_digest(path) for path in files})
        for path in self._calibrations.glob("*.json"):  # These outrank the ones that Scout ships.
            found[f"calibrations/{path.name}"] = file_digest(path)
        if recipe := self._embedder.pins.get("embedding_recipe"):
            found["embedding_recipe"] = digest(recipe)
        return found

    def models(self) -> Mapping[str, str]:
        pins = self._embedder.pins
        return {"embedding": pins["embedding_sha256"], "tokenizer": pins["tokenizer_sha256"]}

    def restore(self, state: State, seed: int) -> None:
        self._state = dict(state)
        self._sources = digest({**manifest_of(state), SCORER: ""})

    def handle(self, request: Any) -> Reply:
        if not self._fitted or self._fitted[0] != self._sources:
            self._fit()
        scorer = self._fitted and self._fitted[1]
        if not scorer:  # With no notes there is no project, and nothing is relevant to it.
            return Reply(False)
        [score] = scorer.scores([structure(request, _Posted, "a request").post()])
        return Reply(score >= self._options.threshold)

    def receive(self, consequences: Sequence[Consequence]) -> Reply:
        lines = self._state.get(EXAMPLES, File(b"")).content.splitlines()
        lines += (
            canonical({"post": each.request, "relevant": each.answer == each.accepted}).encode()
            for each in consequences
        )
        kept = [line for line in lines if line.strip()][-self._read().retention.max_grades :]
        self.restore(self._state | {EXAMPLES: File(b"\n".join([*kept, b""]))}, 0)
        return self.rebuild()

    def rebuild(self) -> Reply:
        """Always a new fit. It is written down as the score that it gives each example."""
        scorer, examples = self._fit()
        scores = scorer.scores([each.post for each in examples]) if scorer and examples else []
        view = {"fitted_to": self._sources, "scores": [round(score, 6) for score in scores]}
        self._state[SCORER] = File(f"{canonical(view)}\n".encode())
        return Reply()

    def save(self) -> State:
        return dict(self._state)

    def close(self) -> None:
        pass

    def _read(self) -> _Theory:
        try:
            return _theory(self._state, "")
        except ConfigError as error:
            raise HouseFault(str(error)) from error

    def _fit(self) -> tuple[Scorer | None, list[Example]]:
        theory = self._read()
        notes, seen = theory.notes, [each.post for each in theory.examples]
        scorer = fit(notes, theory.examples, self._embedder, seen=seen) if notes else None
        self._fitted = self._sources, scorer
        return scorer, theory.examples


def _theory(state: State, folder: str) -> _Theory:
    def record[T](name: str, cls: type[T]) -> T | None:
        if name not in state:
            return None
        with TemporaryDirectory(prefix="witness-") as scratch:
            (path := Path(scratch) / name).write_bytes(state[name].content)
            try:
                return structure(read_yaml(path), cls, path)
            except ConfigError as error:
                raise ConfigError(str(error).replace(str(path), folder + name)) from error

    examples = []
    for number, line in enumerate(state.get(EXAMPLES, File(b"")).content.splitlines(), 1):
        where = f"{folder}{EXAMPLES}, line {number}"
        try:
            if line.strip():
                graded = structure(json.loads(line), _Graded, where)
                examples.append(Example(graded.post.post(), graded.relevant))
        except (ValueError, RecursionError) as error:
            raise ConfigError(f"{where}: {error}") from error
    retention = record(RETENTION, _Retention) or _Retention()
    return _Theory(record(NOTES, Dossier), examples[-retention.max_grades :], retention)
