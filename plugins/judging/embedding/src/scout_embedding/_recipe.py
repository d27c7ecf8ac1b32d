"""How a model is meant to be run, as the files that sentence-transformers saves with it say."""

import json
import re
from pathlib import Path
from typing import Any

from attrs import fields_dict, frozen

PASSAGE_TOKENS = 128
"""A longer text is read in passages, whatever the model could take: the judge weighs each."""

_POOLING_KEYS = {"cls_token": "cls", "mean_tokens": "mean", "max_tokens": "max"}
_PLAIN_POOLING = ("cls", "mean", "max", "lasttoken")
_PLAIN_MODULES = ("Transformer", "Pooling", "Normalize")
# These models' cards ask for the prefix, and their files do not.
_E5 = re.compile(r"(?i)(^|/)(multilingual-)?e5-(small|base|large)(-v2)?$")


@frozen(kw_only=True)
class Recipe:
    pooling: str = "mean"
    tokens: int = PASSAGE_TOKENS
    """The most in a passage, with its prefix and markers."""
    prefix: str = ""
    pools_prefix: bool = True
    lowercase: bool = False
    more_layers: bool = False

    @property
    def suits_onnx(self) -> bool:
        """An ONNX file holds only the transformer, and Scout can add only pooling to that."""
        return self.pooling in _PLAIN_POOLING and not self.more_layers

    @property
    def pin(self) -> str:
        """How it differs from the default model's recipe."""
        plain = Recipe()
        changed = (n for n in fields_dict(Recipe) if getattr(self, n) != getattr(plain, n))
        return ", ".join(f"{name}={getattr(self, name)!r}" for name in changed)


def read_recipe(folder: Path, name: str, prefix: str | None) -> Recipe:
    """Posts and dossiers are compared as equals, so every text gets the same prefix."""
    modules = {
        each["type"].rpartition(".")[2]: each["path"] for each in _json(folder / "modules.json")
    }
    pooling = _json(folder / modules.get("Pooling", "1_Pooling") / "config.json")
    flagged = (key.partition("pooling_mode_")[2] for key, value in pooling.items() if value)
    modes = pooling.get("pooling_mode") or [_POOLING_KEYS.get(m, m) for m in flagged if m]
    transformer = _json(folder / "sentence_bert_config.json")
    tokens = transformer.get("max_seq_length")
    tokens = tokens or _json(folder / "tokenizer_config.json").get("model_max_length")
    return Recipe(
        pooling=(modes if isinstance(modes, str) else "+".join(modes)) or "mean",
        tokens=int(min(tokens or PASSAGE_TOKENS, PASSAGE_TOKENS)),
        prefix=_own_prefix(folder, name) if prefix is None else prefix,
        pools_prefix=pooling.get("include_prompt", True),
        lowercase=transformer.get("do_lower_case", False),
        more_layers=not set(modules).issubset(_PLAIN_MODULES),
    )


def _own_prefix(folder: Path, name: str) -> str:
    config = _json(folder / "config_sentence_transformers.json")
    prompts = config.get("prompts") or {}
    for key in (config.get("default_prompt_name"), "STS", "query"):
        if prompts.get(key):
            return str(prompts[key])
    return "query: " if _E5.search(name) else ""


def _json(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.is_file() else {}
