import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from auditui.analysis.arrays import Members, between, largest_first, median_of, positions_of

_steady = settings(derandomize=True, database=None, deadline=None)


@_steady
@given(st.lists(st.integers(0, 5)), st.integers(1, 8))
def test_the_largest_values_are_those_that_a_stable_sort_puts_first(values, most):
    in_order = sorted(range(len(values)), key=lambda position: -values[position])
    assert largest_first(np.array(values, float), most).tolist() == in_order[:most]


@pytest.mark.parametrize(("values", "middle"), [([7], 7), ([9, 1], 5), ([9, 1, 2], 2), ([100, 4, 1, 2], 3)])
def test_a_median_is_the_middle_value_or_the_mean_of_two(values, middle):
    assert median_of(np.array(values)) == middle


def test_values_are_found_in_a_sorted_column():
    column = np.array([1, 3, 3, 4, 7], np.int32)
    assert between(column, 3, 7) == slice(1, 4)
    assert list(positions_of(column, 3)) == [1, 2]
    assert list(positions_of(column, 5)) == []


@pytest.mark.parametrize("size", [2, 256, 257, 65_536, 65_537])
def test_members_stay_in_their_group_however_many_groups_there_are(size):
    last = size - 1
    members = Members(np.array([last, 0, last, 0]), size)
    assert members[0].tolist() == [1, 3]
    assert members[last].tolist() == [0, 2]
