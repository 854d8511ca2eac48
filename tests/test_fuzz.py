from random import Random

import pytest

from fuzz.mutation import Mutator
from fuzz.targets import TARGETS, seeds


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_survives_its_seeds_and_some_mutations(name):
    known, random = seeds(name), Random(0)
    mutator = Mutator(known)
    inputs = {*known, *(mutator.mutated(random.choice(known), random) for _ in range(15))}
    assert len(inputs) > len(known) > 0
    for data in inputs:
        TARGETS[name](data)
