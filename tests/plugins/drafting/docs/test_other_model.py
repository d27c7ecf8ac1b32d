import numpy as np

from scout_docs._ranking import Index


def test_another_models_cosines_alone_give_no_confidence():
    layout, terms = np.array([[0, 4], [0, 4]], np.uint32), np.arange(8, dtype=np.uint32)
    vectors = np.eye(2, dtype=np.float32)
    index = Index(layout, terms, vectors, np.zeros(2, bool))
    assert index.rank([9], vectors[1]).confident
    unfitted = index.rank_unfitted([9], vectors[1])
    assert (unfitted.best, unfitted.confident) == ([(1, 0)], False)
    assert index.rank_unfitted([4, 5, 6, 7], vectors[1]).confident
