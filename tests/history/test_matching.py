"""Aligning long sequences."""

import random

import pytest

from pykustomize.history.matching import Alignment


@pytest.mark.parametrize("alphabet", [2, 30, 10**6])
def test_the_opcodes_turn_the_old_into_the_new(alphabet):
    chance = random.Random(alphabet)
    for _ in range(40):
        old = [chance.randrange(alphabet) for _ in range(chance.randrange(300))]
        new = list(old)
        for _ in range(chance.randrange(30)):
            at = chance.randrange(len(new) + 1)
            new[at : at + chance.randrange(3)] = chance.choices(old or [0], k=chance.randrange(3))
        made, gone_through = [], []
        for tag, old_start, old_end, new_start, new_end in Alignment(old, new).get_opcodes():
            made += old[old_start:old_end] if tag == "equal" else new[new_start:new_end]
            gone_through += old[old_start:old_end]
        assert (gone_through, made) == (old, new)


@pytest.mark.parametrize("period", [1, 7, 10**6])
def test_every_second_item_is_kept(period):
    old, new = ([f"{v}{n}" if n % 2 else n % period for n in range(2000)] for v in "ab")
    assert sum(block.size for block in Alignment(old, new).get_matching_blocks()) == 1000
