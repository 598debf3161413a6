import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from basketball_vision.media.stamps import SECOND, StampClock


def times(stamps):
    clock = StampClock()
    return [clock.time(round(stamp * SECOND), n * SECOND // 10) for n, stamp in enumerate(stamps)]


@pytest.mark.parametrize(
    ("stamps", "expected"),
    [
        ([7, 7.04, 7.1], [0, 0.04, 0.1]),
        ([0, 0, 0], [0, 0.1, 0.2]),
        ([7, 7.04, 1, 1.04], [0, 0.04, 2.04, 2.08]),
        ([7, 7, 7.2, 7.2, 7.4], [0, 0.1, 0.2, 0.3, 0.4]),
        ([7, 7.2, 7.1, 7.3], [0, 0.2, 0.201, 0.3]),
    ],
    ids=["normal", "always zero", "loop", "repeated", "out of order"],
)
def test_stamps_become_times(stamps, expected):
    assert times(stamps) == pytest.approx(expected)


@given(st.lists(st.floats(0, 1e6)))
def test_time_only_goes_forward(stamps):
    assert all(a < b for a, b in itertools.pairwise(times(stamps)))


@given(st.integers(0, 2**61), st.lists(st.integers(SECOND // 1000, 100 * SECOND)), st.randoms())
def test_stamps_that_advance_are_kept_whenever_they_arrive(first, steps, random):
    clock = StampClock()
    for since in itertools.accumulate([0, *steps]):
        assert clock.time(first + since, random.randrange(2**62)) == since / SECOND


@given(st.lists(st.integers(0, 50)), st.integers(0, 50))
def test_the_pace_comes_back_after_any_disorder(before, start):
    *_, last_but_one, last = times([*before, *(start + n / 25 for n in range(30))])
    assert last - last_but_one == pytest.approx(1 / 25)
