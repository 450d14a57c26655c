"""The choice of folds against trying every set."""

from itertools import product
from random import Random

import pytest
from gisel.targets.aie.combines.addressing.choice import SAVES_COPY, SAVES_REGISTER, SAVES_STEP, Fold, best_folds


def gain_of(folds):
    """None if one needs a step that an earlier one has absorbed."""
    total, absorbed, held = 0, set(), set()
    for fold in folds:
        if fold.step in absorbed:
            return None
        total += fold.gain + (SAVES_REGISTER if fold.held in held - {None} else 0)
        if fold.absorbs:
            absorbed.add(fold.step)
            held.add(fold.held)
    return total


def random_fold(random, access):
    absorbs = random.random() < 0.6
    held = random.choice((None, 400)) if absorbs else None
    gain = SAVES_STEP * random.randrange(2) + SAVES_REGISTER * (held is None) + SAVES_COPY * (not absorbs)
    return Fold(access, random.choice("abc"), absorbs, gain, held)


@pytest.mark.parametrize("seed", range(40))
def test_the_first_of_the_best_sets_is_chosen(seed):
    random = Random(seed)
    options = [[random_fold(random, access) for _ in range(random.randint(1, 3))] for access in range(5)]
    sets = [[fold for fold in picks if fold] for picks in product(*([*folds, None] for folds in options))]
    assert best_folds(options) == max((each for each in sets if gain_of(each) is not None), key=gain_of)
