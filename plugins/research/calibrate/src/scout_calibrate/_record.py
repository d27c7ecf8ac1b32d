"""Fits a model's whole record."""

from collections.abc import Sequence

from scout_core import ConfigError
from scout_embedding.api import Embedder
from scout_embedding.internal import Calibration, Hyperparameters, Labelled, draws_of, fit_judge
from scout_facts.internal import Answered, fit_facts

_FEWEST = 20


def fit_record(
    labelled: Sequence[Labelled], answered: Sequence[Answered], embedder: Embedder
) -> Calibration:
    given, pins = Hyperparameters(), embedder.pins
    draws = [draw for project in labelled for draw in draws_of(project, embedder, given)]
    whole = [each for each in draws if each.mix == "as labelled"]
    kept = sum(int((each.truths & each.posts.is_hit).sum()) for each in whole)
    dropped = sum(int((~each.truths & ~each.posts.is_hit).sum()) for each in whole)
    # A kind of post that the fit never sees would get even odds, and so would always pass.
    if min(kept, dropped) < _FEWEST:
        raise ConfigError(
            f"calibrating needs at least {_FEWEST} relevant posts with a keyword, and {_FEWEST} "
            f"irrelevant ones with none. These folders have {kept} and {dropped}."
        )
    return Calibration(
        embedding_sha256=pins["embedding_sha256"],
        embedding_model=pins["embedding_model"],
        embedding_recipe=pins.get("embedding_recipe", ""),
        hyperparameters=given,
        weights=fit_judge(draws) | ({"facts": fit_facts(answered, embedder)} if answered else {}),
    )
