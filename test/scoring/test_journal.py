"""A game, and how it is kept on disk and taken up again."""

import json
import os
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from basketball_vision.results import Hoop, HoopScore, Shot
from basketball_vision.scoring.game import Game, Standing
from basketball_vision.scoring.journal import LONGEST_BREAK, Journal, read_journal

LEFT, RIGHT, MIDDLE = (100, 50, 140, 90), (1100, 60, 1140, 100), (600, 50, 640, 90)
STORED = Path(__file__).parents[1] / "stored/score-journal-1.jsonl"
SECOND = 10**9


def see(game, *boxes, scale=1.0, stamp=5 * SECOND):
    hoops = [Hoop(n, tuple(scale * side for side in box), 1) for n, box in enumerate(boxes)]
    return [hoop.id for hoop in game.see(hoops, round(1280 * scale), stamp)]


def basket(hoop):
    return Shot(0, 0, hoop, "made", 1)


@pytest.fixture
def standing():
    game = Game()
    see(game, LEFT, RIGHT)
    see(game, LEFT, RIGHT, stamp=60 * SECOND)
    game.count([basket(0), basket(0), Shot(0, 0, 1, "missed", 1)])
    return game.standing


@pytest.mark.parametrize("scale", [1, 0.5])
def test_counts_go_to_the_same_hoops_in_whatever_order_they_are_found(standing, scale):
    game, nudged = Game(standing), tuple(side + 25 for side in LEFT)
    assert see(game, RIGHT, scale=scale) == [1]
    assert see(game, RIGHT, MIDDLE, nudged, scale=scale) == [1, 2, 0]
    ((number, shot),) = game.count([basket(0)])
    assert (number, shot.hoop) == (3, 1)
    assert game.scoreboard.hoops == (HoopScore(0, 2, 2), HoopScore(1, 1, 2), HoopScore(2))
    game.reset()
    assert see(Game(game.standing), MIDDLE, LEFT) == [2, 0]


def test_a_hoop_is_remembered_where_it_was_last(standing):
    game = Game(standing)
    see(game, LEFT)
    see(game, MIDDLE)
    assert see(Game(game.standing), RIGHT, MIDDLE) == [1, 0]


@pytest.mark.parametrize(
    ("was", "stamp", "replay", "new"),
    [
        ("", 70, "", False),
        ("", 30, "", False),  # A looping bag.
        ("", 5, "", True),
        ("", 0, "", True),
        ("a", 70, "a", False),
        ("a", 70, "b", True),
    ],
)
def test_a_new_replay_is_told_from_the_old(was, stamp, replay, new):
    standing = Standing(started=5 * SECOND, stamp=60 * SECOND, replay=was)
    assert standing.is_replaced_by(stamp * SECOND, replay) == new
    assert not Standing(started=0, stamp=0).is_replaced_by(0, "")


def test_a_game_with_no_name_is_resumed_only_if_it_was_cut_off_lately(standing, tmp_path):
    journal = Journal(tmp_path, "left")
    journal.keep(standing)
    assert Journal(tmp_path, "left").resume() == standing
    assert Journal(tmp_path, "right").resume() is None
    assert Journal(tmp_path, "left", "final").resume() is None
    for path in tmp_path.iterdir():
        os.utime(path, (time.time() - LONGEST_BREAK - 1,) * 2)
    assert Journal(tmp_path, "left").resume() is None
    journal.keep(standing)
    assert Journal(tmp_path, "left").resume() == standing
    journal.end()
    assert Journal(tmp_path, "left").resume() is None
    assert len(journal.path.read_text().splitlines()) == 1


def test_the_last_game_of_a_name_is_resumed_and_earlier_ones_stay(standing, tmp_path):
    journal = Journal(tmp_path, "left", "final")
    journal.keep(standing)
    first = journal.path
    for number in range(1, 12):
        journal.begin()
        journal.keep(Standing(number))
    journal.end()
    assert Journal(tmp_path, "left", "final").resume() == Standing(11)
    assert read_journal(first) == standing


def test_a_journal_that_is_cut_anywhere_gives_a_whole_standing_and_goes_on(standing, tmp_path):
    journal = Journal(tmp_path, "left")
    journal.keep(Standing())
    first = journal.path.stat().st_size
    journal.keep(standing)
    whole = journal.path.read_bytes()
    for length in range(first, len(whole) - 1):
        journal.path.write_bytes(whole[:length] + b"\0\xff" * (length % 2))
        again = Journal(tmp_path, "left")
        assert again.resume() == Standing()
        again.keep(standing)
        assert read_journal(journal.path) == standing


@given(
    st.sampled_from(["format", "number", "started", "stamp", "shots", "counts", "places"]),
    st.sampled_from([-(10**30), 2**70, "x", [1], [{}], [{"hoop": 1, "box": [1]}], 1.5]),
)
def test_a_line_that_makes_no_sense_is_passed_over(tmp_path_factory, key, value):
    path, lines = tmp_path_factory.getbasetemp() / "odd.jsonl", STORED.read_text().splitlines()
    odd = json.dumps({**json.loads(lines[0]), key: value})
    path.write_text("\n".join([*lines, odd, "[]", "7"]))
    assert read_journal(path) == read_journal(STORED)


def test_a_folder_that_cannot_be_written_is_named_and_caught_up(standing, tmp_path):
    (tmp_path / "a").touch()
    journal = Journal(tmp_path / "a/b", "left")
    assert journal.resume() is None
    journal.keep(standing)
    assert f"cannot write to {tmp_path}/a/b" in journal.problem
    (tmp_path / "a").unlink()
    journal.keep(standing)
    assert not journal.problem
    assert read_journal(journal.path) == standing


def test_a_stored_journal_of_format_1_is_read(standing):
    assert read_journal(STORED) == standing
