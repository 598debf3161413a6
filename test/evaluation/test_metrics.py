import pytest

from basketball_vision.datasets.clips import Ball
from basketball_vision.evaluation.metrics import (
    BallTally,
    BoxTally,
    ShotTally,
    hoops_in_force,
    reliability,
)
from basketball_vision.results import Candidate, FrameResult, Hoop, Shot, Track


def test_the_ball_roc():
    live, resting = Ball(100, 100, 20, "held"), Ball(300, 300, 20, "rest")
    tally = BallTally()
    track = Track(118, 100, "coasting", 0, 0, 0, 20, 1, ())
    tally.add([live, resting], [Candidate(300, 300, 20, 0.99), Candidate(109, 100, 20, 0.9)], track)
    tally.add([live], [Candidate(111, 100, 20, 0.8), Candidate(100, 100, 20, 0.7)], None)
    tally.add([Ball(100, 100, 4, "flight")], [Candidate(103, 100, 4, 0.6)], track)
    tally.add([], [Candidate(5, 5, 20, 0.5)], track)
    tally.add([live], [Candidate(100, 100, 20, 0.5)], None)
    assert [tally.true_positive_rate(f) for f in (0.05, 0.2, 0.4)] == [0.25, 0.5, 0.75]
    assert [frame.followed for frame in tally.live_frames] == [True, False, False, False]


def test_reliability_is_by_fifths():
    scored = [(0.1, False), (0.9, True), (1.0, False)]
    assert reliability(scored) == [(0, 1, 0.1, 0), (0.8, 2, 0.95, 0.5)]


def test_hoop_average_precision():
    a, b, missed, tiny = (0, 0, 40, 40), (100, 0, 140, 40), (200, 0, 240, 40), (300, 0, 320, 20)
    tally = BoxTally()
    found = [(tiny, 0.99), ((400, 0, 420, 20), 0.95), (a, 0.9), (a, 0.8), ((105, 0, 145, 40), 0.7)]
    tally.add([a, b, missed, tiny], [Hoop(0, box, score) for box, score in found])
    assert tally.average_precision() == pytest.approx((1 + 2 / 3) / 3)


@pytest.mark.parametrize(
    ("found_at", "label", "count"), [(4, 0, 1), (6, 0, 0), (8, 7, 0), (8, 8, 1)]
)
def test_only_an_early_label_waits_for_hoops(found_at, label, count):
    hoops = (Hoop(0, (0, 0, 40, 40), 1),)
    results = [FrameResult(n, n / 10, (), None, hoops * (n >= found_at), ()) for n in range(10)]
    assert len(hoops_in_force(results, label)) == count


def test_shots_pair_nearest_first():
    labelled = [(1, "made"), (2, "missed"), (10, "made"), (20, "unsure"), (30, "made")]
    reported = [(1.9, "missed"), (0.2, "made"), (10, "missed"), (20, "made"), (32, "made")]
    tally = ShotTally()
    tally.add(labelled, [Shot(0, time, 0, outcome, 1) for time, outcome in reported])
    assert (tally.accuracy(), tally.basket_f1()) == (2 / 5, 2 / 5)


def test_nothing_to_measure_is_no_figure():
    assert BallTally().true_positive_rate(0.05) is None
    assert BoxTally().average_precision() is None
    assert ShotTally().accuracy() is None


@pytest.mark.parametrize(
    ("k", "rates"), [(1, [0.5, 0.5, 0.5]), (2, [0.5, 1, 1]), (3, [0.5, 0.5, 1])]
)
def test_a_larger_k_finds_more_balls_for_more_false_picks(k, rates):
    ball, tally = Ball(100, 100, 20, "held"), BallTally(k=k)
    tally.add([ball], [Candidate(x, 100, 20, s) for x, s in ((5, 0.8), (100, 0.5))], None)
    found = [Candidate(x, 100, 20, s) for x, s in ((100, 0.9), (5, 0.7), (50, 0.6))]
    tally.add([ball], found, None)
    assert [tally.true_positive_rate(f) for f in (0.5, 1, 1.5)] == rates
