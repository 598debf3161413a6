import time

import pytest

from basketball_vision.restarts import CRASHED, REFUSED, Restarts


@pytest.mark.parametrize("status", [0, REFUSED])
def test_a_node_that_is_done_or_was_refused_stays_down(status):
    assert Restarts().delay(status) is None


def test_restarts_slow_down_and_end_unless_the_node_ran_for_a_while(monkeypatch):
    restarts = Restarts()
    delays = [restarts.delay(status) for status in (-9, -11, CRASHED, -6, -9, -9)]
    assert delays == [0.2, 1, 2, 4, 8, None]
    later = time.monotonic() + 100
    monkeypatch.setattr(time, "monotonic", lambda: later)
    assert restarts.delay(-9) == 0.2
