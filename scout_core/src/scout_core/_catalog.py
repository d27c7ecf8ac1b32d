"""Which of Scout's own plugins supplies what. Used only to word an error."""

_PLUGINS = {
    "compare": ["command/compare"],
    "demo": ["command/demo"],
    "digest": ["command/digest", "command/export"],
    "embedding": ["evaluator/embedding"],
    "facts": ["drafter/facts", "evaluator/rule_critic"],
    "gates": ["command/gate", "evaluator/content_invariants", "evaluator/author_rate"],
    "keywords": ["evaluator/keywords", "matcher/keywords"],
    "source-file": ["source/file"],
    "store-sqlite": ["store/sqlite"],
}


def where_to_get(kind: str, name: str) -> str:
    """A sentence, with a leading space, or nothing for a name that is not one of Scout's."""
    for plugin, supplied in _PLUGINS.items():
        if f"{kind}/{name}" in supplied:
            return f" Install the plugin scout-{plugin} (plugins/{plugin} in Scout's repository)."
    return ""
