"""Budgets that hold across threads and processes.

Before a call, the most that it could use is added to its scan's and its day's spending, under the
store's write lock. Afterwards, what it did not use is given back. So a process that is killed
leaves nothing to clean up: its last calls stay counted, and may well have been billed.
"""

from datetime import UTC, datetime
from typing import Self
from uuid import uuid4

from attrs import frozen

from scout_chat.api import ModelSettings, Prompt, Tokens
from scout_core import canonical_json
from scout_store_sql.api import Database

from ._settings import Budget, Limits

# Spelt out, since every call runs them under the write lock, and peewee is slow to build them.
_SPENT = "SELECT calls, tokens, usd FROM model_spending WHERE period = ?"
_CHARGE = """
INSERT INTO model_spending AS was (period, calls, tokens, usd) VALUES (?, ?, ?, ?), (?, ?, ?, ?)
ON CONFLICT (period) DO UPDATE SET calls = was.calls + excluded.calls,
    tokens = was.tokens + excluded.tokens, usd = was.usd + excluded.usd
"""

_CHAT_MARKUP_TOKENS = 200


@frozen
class Spend:
    calls: int = 0
    tokens: int = 0
    usd: float = 0.0

    @classmethod
    def of(cls, tokens: Tokens, model: ModelSettings) -> Self:
        return cls(1, tokens.input + tokens.output, model.price.of(tokens) if model.price else 0)

    def __add__(self, other: "Spend") -> "Spend":
        return Spend(self.calls + other.calls, self.tokens + other.tokens, self.usd + other.usd)

    def __mul__(self, times: int) -> "Spend":
        return Spend(self.calls * times, self.tokens * times, self.usd * times)


def worst_case(prompt: Prompt, model: ModelSettings) -> Spend:
    """No tokenizer makes more than a token of a byte, so this holds for any text."""
    sent = len((prompt.system + prompt.user + canonical_json(prompt.schema)).encode())
    size, output = sent + _CHAT_MARKUP_TOKENS, model.max_output_tokens
    ways = (Tokens(size, output), Tokens(size, output, cache_written=size))
    return max((Spend.of(tokens, model) for tokens in ways), key=lambda spend: spend.usd)


def exceeded(limits: Limits, spend: Spend) -> str:
    """Name the first limit that the spending goes over, or return an empty string."""
    if limits.calls is not None and spend.calls > limits.calls:
        return f"calls: {limits.calls}"
    if limits.tokens is not None and spend.tokens > limits.tokens:
        return f"tokens: {limits.tokens}"
    if limits.usd is not None and spend.usd > limits.usd:
        return f"usd: {limits.usd:g}"
    return ""


def day_of(moment: datetime) -> str:
    return moment.astimezone(UTC).date().isoformat()


def scan_period(scan_id: int | None) -> str:
    """Calls that are made outside any scan get a period of their own."""
    return f"scan {scan_id or uuid4()}"


def spent(db: Database, period: str) -> Spend:
    rows = db.run(_in_dialect(db, _SPENT), [period]).fetchall()
    return Spend(*rows[0]) if rows else Spend()


def _in_dialect(db: Database, statement: str) -> str:
    return statement.replace("?", db.connection.param)


@frozen
class BudgetAccount:
    """Charges calls to one scan's budget and one day's."""

    db: Database
    budget: Budget
    scan: str
    day: str

    def reserve(self, amount: Spend, leaving: Spend) -> str:
        """Charge an amount if that leaves enough in both periods, or else name the limit."""
        periods = [("scan", self.scan, self.budget.scan), ("day", self.day, self.budget.day)]
        with self.db.transaction():
            for name, period, limits in periods:
                if limits == Limits():
                    continue
                if limit := exceeded(limits, spent(self.db, period) + amount + leaving):
                    return f"budget.{name}.{limit}"
            self.charge(amount)
        return ""

    def charge(self, amount: Spend) -> None:
        """Call it inside a transaction."""
        used = (amount.calls, amount.tokens, amount.usd)
        self.db.run(_in_dialect(self.db, _CHARGE), [self.scan, *used, self.day, *used])
