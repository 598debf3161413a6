import pytest

from basketball_vision.errors import InputError
from basketball_vision.results import Hoop, HoopScore, Shot
from basketball_vision.scoring.score import Scoreboard


def test_counting_goes_on_from_a_correction_and_restarts_at_a_reset():
    board = Scoreboard()
    board.show([Hoop(7, (0, 0, 9, 9), 1)])
    board.show([Hoop(1, (0, 0, 9, 9), 1)])
    board.count([Shot(0, 0, 0, "made", 1), Shot(9, 1, 0, "missed", 1)])
    assert board.hoops == (HoopScore(0, 1, 2), HoopScore(1, 0, 0))
    board.correct(HoopScore(0, 5, 7))
    board.count([Shot(20, 2, 0, "made", 1)])
    assert board.hoops[0] == HoopScore(0, 6, 8)
    for impossible, message in ((HoopScore(0, 3, 2), "not a score"), (HoopScore(4), "no hoop 4")):
        with pytest.raises(InputError, match=message):
            board.correct(impossible)
    board.reset()
    assert board.hoops == (HoopScore(1, 0, 0),)
