import pytest

from basketball_vision.results import Candidate
from basketball_vision.scoring.approach import Approaches
from basketball_vision.scoring.watch import Observation

JUNK = Candidate(0.3, 0.1, 0.5, 0.5)
DROP = [Candidate(0, y / 4, 0.5, 0.8) for y in range(-7, 10)]


def shots(balls, judge):
    approaches, found = Approaches(), []
    for frame, ball in enumerate(balls):
        found += approaches.update(Observation(frame, frame / 30, 1, (ball,) if ball else ()))
        approaches.vet(judge)
    return len(found + approaches.finish())


def test_what_the_teacher_takes_for_no_ball_is_no_shot():
    assert [shots(DROP, lambda _, logit=logit: logit) for logit in (-3, 5)] == [0, 1]


@pytest.mark.parametrize("gap", [0, 2, 6, 10, 20])
def test_a_rejected_thing_at_the_rim_does_not_hide_the_next_shot(gap):
    assert shots([JUNK] * 25 + [None] * gap + DROP, lambda ball: -3 if ball == JUNK else 5) == 1


def test_a_false_sighting_in_the_net_does_not_split_a_basket_in_two():
    knot = [(-0.1, 0.26, 0.48)], [(-0.13, 0.21, 0.5)], [(-0.11, 0.27, 0.5)]
    arrival = [[(0.48 * n, 0.1 - 0.55 * n, 0.9)] for n in (4, 3, 2, 1, 0)]
    drop = [[(-0.33, y, 0.95)] for y in (1.24, 1.71, 2.24)]
    seen = [arrival[0] + knot[0], *arrival[1:], knot[1], *drop, [], [], *[knot[2]] * 12]
    approaches, found = Approaches(), []
    for frame, balls in enumerate(seen):
        candidates = tuple(Candidate(x, y, 0.5, score) for x, y, score in balls)
        found += approaches.update(Observation(frame, frame / 15, 1, candidates))
        approaches.vet(lambda _: 5)
    assert [shot.moment(made=True).frame for shot in found + approaches.finish()] == [6]
