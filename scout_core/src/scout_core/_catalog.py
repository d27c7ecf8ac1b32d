"""Which of Scout's own plugins supplies what. Used only to word an error."""

_PLUGINS = {
    "autonomy/canonical": ["command/canonical", "evaluator/canonical_truth",
        "evaluator/claim_admissibility"],
    "autonomy/evidence": ["command/evidence", "command/phase1 bundle",
        "command/phase1 bundle create", "command/phase1 bundle disclose",
        "command/phase1 bundle verify"],
    "autonomy/paa": ["command/paa", "command/review", "evaluator/grade"],
    "autonomy/paa-records": ["command/paa export", "command/paa validate"],
    "autonomy/phase1": ["command/phase1"],
    "drafting/docs": ["command/answer", "command/docs"],
    "drafting/dossiers": ["command/project accept"],
    "drafting/facts": ["drafter/facts", "evaluator/rule_critic"],
    "drafting/gaps": ["command/gaps"],
    "drafting/gates": ["command/gate", "evaluator/author_rate", "evaluator/content_invariants"],
    "feedback/grade-corpus": ["command/grade-corpus"],
    "feedback/grading": ["command/feedback", "command/grade", "command/stats"],
    "judging/embedding": ["command/project senses", "evaluator/embedding", "model/embedding"],
    "judging/keywords": ["evaluator/keywords", "matcher/keywords"],
    "judging/rescore": ["command/rescore"],
    "models/llm": ["command/prompt", "command/usage", "drafter/llm", "evaluator/cascade",
        "evaluator/llm", "evaluator/response_quality"],
    "models/model-anthropic": ["model/anthropic"],
    "models/model-openai": ["model/openai"],
    "operations/doctor": ["command/doctor"],
    "operations/live": ["command/source", "command/watch"],
    "operations/workers": ["command/worker"],
    "research/calibrate": ["command/calibrate"],
    "research/compare": ["command/compare"],
    "research/replay": ["command/feedback replay", "command/feedback report"],
    "research/witness": ["command/witness"],
    "sources/source-bluesky": ["source/bluesky", "source/bluesky-search"],
    "sources/source-discord": ["source/discord"],
    "sources/source-discourse": ["source/discourse"],
    "sources/source-farcaster": ["source/farcaster", "source/farcaster-hub"],
    "sources/source-file": ["source/file"],
    "sources/source-github": ["source/github"],
    "sources/source-hackernews": ["source/hackernews"],
    "sources/source-mastodon": ["source/mastodon"],
    "sources/source-rss": ["source/rss"],
    "sources/source-stackexchange": ["source/stackexchange"],
    "storage/forget": ["command/forget"],
    "storage/inbox": ["command/done"],
    "storage/store-postgres": ["store/postgres", "store/postgresql"],
    "storage/store-sqlite": ["store/sqlite"],
    "storage/store-tools": ["command/project rename", "command/store"],
    "surfaces/demo": ["command/demo"],
    "surfaces/digest": ["command/digest", "command/export"],
    "surfaces/mcp": ["command/mcp"],
    "surfaces/notify": ["command/notify"],
    "surfaces/trends": ["command/trends"],
    "surfaces/web": ["command/web"],
    "toolkit/scaffold": ["command/plugins new"],
}  # fmt: skip


def where_to_get(kind: str, name: str) -> str:
    """A sentence, with a leading space, or nothing for a name that is not one of Scout's."""
    for folder, supplied in _PLUGINS.items():
        if f"{kind}/{name}" in supplied:
            plugin = folder.partition("/")[2]
            return f" Install the plugin scout-{plugin} (plugins/{folder} in Scout's repository)."
    return ""
