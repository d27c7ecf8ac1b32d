from scout_docs._ranking import FITTED_MODEL
from scout_embedding._calibration import _DEFAULT, _records
from scout_gaps._grouping import _CUTS_CHOSEN_FOR


def test_passages_and_groups_were_fitted_to_the_default_model():
    """Otherwise both would fall back on words, and nothing would say so."""
    assert {FITTED_MODEL, _CUTS_CHOSEN_FOR} == {_records()[_DEFAULT].embedding_sha256}
