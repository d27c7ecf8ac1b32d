"""What the operator is told when a question gets no answer."""

from scout_chat.api import ModelSettings, Outcome, Reply

_TROUBLE = {
    Outcome.MALFORMED: "gave an unusable answer: {text}",
    Outcome.CUT_OFF: (
        "was cut off. Raise model.max_output_tokens or the server's context size, or lower "
        "model.reasoning_effort"
    ),
    Outcome.REFUSED: "refused to answer: {text}",
    Outcome.TOO_LONG: "has no room for even the shortest prompt: {text}",
    Outcome.ERROR: "failed: {text}",
    Outcome.UNAVAILABLE: "is unavailable: {text}",
    Outcome.DENIED: "cannot be used: {text}",
}


def trouble(model: ModelSettings, reply: Reply) -> str:
    text = reply.text.rstrip(". ") or "it gave no reason"
    return f"The model {model.name} {_TROUBLE[reply.outcome].format(text=text)}."


def stopped(model: ModelSettings, reply: Reply) -> str:
    return (
        f"{trouble(model, reply)} Calls have stopped, and the work so far is kept. Try again once "
        "that is put right, or do without a model: `relevance: embedding` and `drafter: facts`."
    )


def exhausted(limit: str) -> str:
    return (
        f"The budget ({limit}) cannot cover the most that another call might use. "
        "The rest waits for a later scan, most promising first."
    )


def too_long(model: ModelSettings) -> str:
    return (
        f"Even trimmed, the prompt is over {model.max_prompt_tokens:,} tokens. Raise "
        "model.max_prompt_tokens, or shorten the prompt's file or the dossier's description."
    )


def unpriced(model: ModelSettings) -> str:
    return (
        f"scout.yaml: budget: a limit in usd needs the price of {model.name}. Give it in dollars "
        "for a million tokens, as in `price: {input: 0.15, output: 0.6}`, beside the model's name."
    )
