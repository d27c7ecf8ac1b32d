"""Which of Scout's own plugins supplies what. Used only to word an error."""

_PLUGINS = {
    "canonical": ["command/canonical", "command/gaps", "evaluator/canonical_truth",
        "evaluator/claim_admissibility"],
    "compare": ["command/compare"],
    "demo": ["command/demo"],
    "digest": ["command/digest", "command/export"],
    "embedding": ["evaluator/embedding", "model/embedding"],
    "evidence": ["command/phase1 bundle", "command/phase1 bundle create",
        "command/phase1 bundle disclose", "command/phase1 bundle verify"],
    "facts": ["drafter/facts", "evaluator/rule_critic"],
    "gates": ["command/gate", "evaluator/author_rate", "evaluator/content_invariants"],
    "grade-corpus": ["command/grade-corpus"],
    "grading": ["command/feedback", "command/grade", "command/stats"],
    "keywords": ["evaluator/keywords", "matcher/keywords"],
    "learning": ["command/rescore"],
    "live": ["command/doctor", "command/forget", "command/source", "command/watch"],
    "llm": ["command/project accept", "command/prompt", "command/usage", "drafter/llm",
        "evaluator/cascade", "evaluator/llm", "evaluator/response_quality"],
    "model-anthropic": ["model/anthropic"],
    "model-openai": ["model/openai"],
    "notify": ["command/notify"],
    "paa": ["command/paa", "command/review", "evaluator/grade"],
    "paa-records": ["command/paa export", "command/paa validate"],
    "phase1": ["command/phase1"],
    "replay": ["command/feedback replay", "command/feedback report"],
    "scaffold": ["command/plugins new"],
    "source-bluesky": ["source/bluesky", "source/bluesky-search"],
    "source-discord": ["source/discord"],
    "source-farcaster": ["source/farcaster", "source/farcaster-hub"],
    "source-file": ["source/file"],
    "source-hackernews": ["source/hackernews"],
    "source-rss": ["source/rss"],
    "store-postgres": ["store/postgres", "store/postgresql"],
    "store-sqlite": ["store/sqlite"],
    "store-tools": ["command/store"],
    "web": ["command/web"],
    "witness": ["command/witness"],
    "workers": ["command/worker"],
}  # fmt: skip


def where_to_get(kind: str, name: str) -> str:
    """A sentence, with a leading space, or nothing for a name that is not one of Scout's."""
    for plugin, supplied in _PLUGINS.items():
        if f"{kind}/{name}" in supplied:
            return f" Install the plugin scout-{plugin} (plugins/{plugin} in Scout's repository)."
    return ""
