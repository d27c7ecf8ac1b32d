"""Adds up what model calls cost, both at their recorded prices and at a catalog's."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from scout_chat.api import Price, Tokens
from scout_core import ConfigError, read_yaml, structure

from ._runs import Charge

type Catalog = Mapping[str, Price]


def read_catalog(path: Path) -> Catalog:
    if not isinstance(prices := read_yaml(path), dict) or not prices:
        raise ConfigError(
            f"{path}: expected each model's dollars for a million tokens, "
            "as in `my-model: {input: 3, output: 15}`"
        )
    return {name: structure(price, Price, f"{path}: {name}") for name, price in prices.items()}


def estimate(charge: Charge, catalog: Catalog) -> float | None:
    """Price a call by the catalog. If that lacks the model, use the recorded price."""
    price = catalog.get(charge.model)
    if price is None or charge.input_tokens is None or charge.output_tokens is None:
        return charge.usd
    return price.of(Tokens(charge.input_tokens, charge.output_tokens, charge.cached_tokens or 0))


def cost(charges: Iterable[Charge], catalog: Catalog) -> dict[str, Any]:
    """Total the calls' usage. A total is None unless all of its parts are known."""
    made = list(charges)
    return {
        "calls": len(made),
        "input_tokens": _total(each.input_tokens for each in made),
        "cached_tokens": _total(each.cached_tokens for each in made),
        "output_tokens": _total(each.output_tokens for each in made),
        "actual_usd": _total(each.usd for each in made),
        "estimated_usd": _total(estimate(each, catalog) for each in made),
    }


def _total(amounts: Iterable[float | None]) -> float | None:
    total: float = 0
    for amount in amounts:
        if amount is None:
            return None
        total += amount
    return round(total, 9)
