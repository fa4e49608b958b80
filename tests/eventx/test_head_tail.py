import pytest
from hypothesis import given
from hypothesis import strategies as st

from eventx.head_tail import Folded, Table, from_table, to_table

SPANS = st.tuples(st.integers(0, 12), st.integers(1, 4)).map(lambda own: (own[0], sum(own)))


def test_a_pair_has_head_at_its_first_characters_and_tail_at_its_last():
    assert to_table([((9, 11), (4, 6))]) == ({(9, 4)}, {(10, 5)})
    assert to_table([((9, 11), (4, 6))], is_directed=False) == ({(4, 9)}, {(5, 10)})
    assert (Folded.of((9, 4)), Folded.of((4, 4))) == ((True, 4, 9), (False, 4, 4))


@given(SPANS, SPANS)
def test_any_one_pair_comes_back_even_if_it_nests_or_shares_an_end(source, target):
    heads, tails = ({Folded.of(cell).cell for cell in own} for own in to_table([(source, target)]))
    assert from_table(Table(heads, tails), 4) == {(source, target)}


@pytest.mark.parametrize("effects", [[(5, 7), (5, 9)], [(5, 9), (7, 9)], [(5, 7), (8, 10)]])
def test_the_two_searches_recover_effects_that_share_a_cell(effects):
    pairs = {((0, 2), effect) for effect in effects}
    assert from_table(to_table(pairs), 9) == pairs


def test_a_head_with_no_tail_near_it_is_nothing():
    assert from_table(Table({(0, 5)}, {(1, 30), (1, 4)}), 9) == set()
