import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from basketball_vision.errors import InputError
from basketball_vision.evaluation.framing import holds
from basketball_vision.frame import Frame
from basketball_vision.production.director import Director, framed_picture
from basketball_vision.production.joints import JointHistory
from basketball_vision.production.mounts import Pose
from basketball_vision.results import Hoop, Player, Track
from basketball_vision.settings import HeadSettings, Settings
from basketball_vision.simulation.scene import RenderedScene
from heads import FIELD_OF_VIEW, SIZE, Head

HD = 1280, 720


def ball(x, y, vx=0.0, vy=0.0, diameter=20.0):
    return Track(x, y, "tracking", 0, vx, vy, diameter, 0.9, (0.0,) * 16)


def person(x, y):
    return Player(0, (x - 20, y - 60, x + 20, y + 60), 0.8, True, 0, 0, 0)


def direct(tracks, players=(), hoops=(), **values):
    director = Director(Settings().updated({f"director.{k}": v for k, v in values.items()}))
    return [director.update(n / 30, HD, track, players, hoops) for n, track in enumerate(tracks)]


def centre(framing):
    x0, y0, x1, y1 = framing.crop
    return np.array([x0 + x1, y0 + y1]) / 2


@settings(max_examples=25)
@given(
    size=st.tuples(st.integers(16, 4000), st.integers(16, 4000)),
    aspect=st.sampled_from([0, 0.5625, 1, 2.4]),
    speed=st.floats(0.1, 3),
    acceleration=st.floats(0.3, 10),
    seed=st.integers(0, 99),
)
def test_the_view_keeps_its_shape_bounds_and_limits_whatever_the_ball_does(
    size, aspect, speed, acceleration, seed
):
    values = {
        "aspect": aspect,
        "max_speed": speed,
        "max_acceleration": acceleration,
        "patience": 0.2,
    }
    director = Director(Settings().updated({f"director.{k}": v for k, v in values.items()}))
    random, crops = np.random.default_rng(seed), []
    times = np.cumsum(random.uniform(0.005, 0.1, 120))
    for number, time in enumerate(times):
        if number % 12 == 0:
            place, velocity = random.uniform(-0.3, 1.3, 2) * size, random.normal(0, size[0], 2)
            track = ball(*place, *velocity, size[0] / 50) if random.random() < 0.7 else None
        crops.append(director.update(time, size, track, (), ()).crop)
    low, high = np.hsplit(np.array(crops), 2)
    assert low.min() >= 0
    assert (high <= size).all()
    assert np.divide(*(high - low).T) == pytest.approx(aspect or size[0] / size[1])
    steps = np.diff(times)[:, None]
    velocities = np.diff((low + high) / 2 / size[0], axis=0) / steps
    assert np.linalg.norm(velocities, axis=1).max() <= speed * 1.0001
    changes = np.diff(velocities, axis=0) / steps[1:]
    assert np.linalg.norm(changes, axis=1).max() <= acceleration * 1.0001


def test_the_view_leads_a_moving_ball():
    tracks = [ball(200 + 10 * n, 360, vx=300) for n in range(45)]
    led, plain = direct(tracks, max_zoom=4, lead=1.0), direct(tracks, max_zoom=4, lead=0)
    assert centre(led[-1])[0] > tracks[-1].x > centre(plain[-1])[0]


def test_the_view_stands_still_for_a_ball_inside_the_dead_zone():
    tracks = [ball(640 + 25 * math.sin(n / 9), 360 + 15 * math.sin(n / 2)) for n in range(90)]
    assert len({framing.crop for framing in direct(tracks)}) == 1
    assert len({framing.crop for framing in direct(tracks, dead_zone=0)}) > 50


def test_each_shot_is_shown_with_its_hoop():
    scene = RenderedScene()
    places = np.array([scene.ball(n) for n in range(scene.length)])
    speeds = np.clip(np.diff(places, axis=0, prepend=places[:1]) * 30, -900, 900)
    tracks = [ball(*place, *speed, 28) for place, speed in zip(places, speeds, strict=True)]
    framings = direct(tracks, hoops=[Hoop(0, scene.hoop, 1)], max_zoom=3)
    for shot in scene.shots:
        for n in range(shot.frame - 10, shot.frame + 5):
            assert framings[n].subject == "shot"
            corners = scene.hoop[:2], scene.hoop[2:], places[n]
            assert all(holds(framings[n].crop, *corner) for corner in corners)


def test_of_two_hoops_near_a_flight_the_one_it_will_hit_is_shown():
    aimed, beside = Hoop(0, (600, 300, 660, 370), 1), Hoop(1, (700, 300, 760, 370), 1)
    tracks = [ball(630, 100 + 4 * n, vy=120) for n in range(30)]
    alone = direct(tracks, hoops=[aimed], max_zoom=4)
    assert direct(tracks, hoops=[beside, aimed], max_zoom=4) == alone
    no_boxes = [Hoop(2, (0, 900, 0, 900), 1), Hoop(3, (90, 900, 10, 990), 1)]
    assert direct(tracks, hoops=[*no_boxes, aimed], max_zoom=4) == alone
    assert direct(tracks, hoops=[beside], max_zoom=4) != alone


def test_a_lost_ball_gives_way_to_the_players_and_then_to_everything():
    tracks, team = [ball(200, 500)] * 30 + [None] * 150, [person(700, 400), person(1200, 450)]
    framings = direct(tracks, team)
    assert (framings[29].subject, framings[-1].subject) == ("ball", "players")
    assert all(holds(framings[-1].crop, *each.feet) for each in team)
    assert 1 < framings[-1].zoom < framings[29].zoom
    empty = direct(tracks)[-1]
    assert empty.subject == "wide"
    assert empty.crop == pytest.approx((0, 0, *HD), abs=0.1)


def test_pan_and_tilt_point_at_the_crop_by_rep_103():
    *_, before, last = direct([ball(640, 360)] + [ball(100, 700)] * 12)
    x, y = (centre(last) - (640, 360)) / (640 / math.tan(0.6))
    assert x < 0 < y
    assert (last.pan, last.tilt) == pytest.approx((-math.atan(x), math.atan(y / math.hypot(1, x))))
    assert last.pan_rate == pytest.approx(30 * (last.pan - before.pan))


def test_bad_numbers_a_new_size_and_a_jump_in_time_do_no_lasting_harm():
    director, nowhere = Director(Settings()), Hoop(0, (math.nan,) * 4, 1)
    steps = [(0, HD, ball(math.nan, 3)), (0.1, HD, ball(9, 9, math.inf)), (-5, HD, ball(900, 300))]
    for time, size, track in [*steps, (-4.9, (360, 640), ball(300, 600))]:
        crop = director.update(time, size, track, (), [nowhere]).crop
        assert 0 <= crop[0] < crop[2] <= size[0]
    assert holds(crop, 300, 600)


def test_the_cropped_picture_has_one_size_and_the_right_pixels():
    image = np.zeros((720, 1280, 3), np.uint8)
    image[200:, 400:] = 255
    for crop in ((80.3, 20, 720.3, 380), (0, 0, 800, 450)):
        picture = framed_picture(Frame(image, 0), crop, 320)
        assert picture.shape == (180, 320, 3)
        assert picture[-1, :, 0].mean() == pytest.approx(127, abs=2)


@pytest.mark.parametrize("lag", [0.1, 0.4])
def test_a_lagging_head_settles_on_a_ball_without_swinging(lag):
    values = {"head.field_of_view": FIELD_OF_VIEW, "head.zoom_joint": "zoom"}
    director, head = Director(Settings().updated(values)), Head(lag)
    for time in np.arange(120) / 30:
        head.advance(time)
        seen = ball(*head.pixel(930, 230))
        framing = director.update(time, SIZE, seen, (), (), Pose(*head.pose))
        head.command(time, (framing.pan, framing.tilt, framing.zoom))
    assert head.swings(0, 1e-4) == head.swings(1, 1e-4) == 0
    assert head.pixel(930, 230) == pytest.approx((320, 180), abs=100)
    assert head.pose[2] == pytest.approx(Settings().director.max_zoom, rel=0.02)


def test_a_head_stays_within_its_limits_and_starts_from_where_it_is():
    director = Director(Settings().updated({"head.pan_limits": [-0.2, 0.5]}))
    pans = [0.4]
    for n in range(90):
        pans.append(director.update(n / 30, HD, ball(1270, 360), (), (), Pose(pans[-1], 0)).pan)
    assert pans[1] == pytest.approx(0.4)
    assert -0.2 <= min(pans) < -0.19
    assert np.abs(np.diff(pans)).max() * 30 <= HeadSettings().max_speed * 1.0001
    assert np.abs(np.diff(pans, 2)).max() * 900 <= HeadSettings().max_acceleration * 1.0001


def test_joints_are_read_at_the_images_stamp_and_go_stale():
    history = JointHistory(HeadSettings())
    history.add(10.0, 0.0, [("pan", 0.0), ("wheel", 3.0), ("tilt", math.nan)])
    assert history.missing(0.1) == ["tilt"]
    history.add(10.1, 0.1, [("pan", 0.2)])
    history.add(10.1, 0.1, [("tilt", 0.3)])
    assert history.at(10.05) == pytest.approx((0.1, 0.3, 1))
    assert history.at(0) == history.at(99) == (0.2, 0.3, 1)
    assert (history.missing(0.2), history.missing(1)) == ([], ["pan", "tilt"])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("head.pan_limits", [-90, 90]),
        ("head.tilt_limits", [0.5, -0.5]),
        ("head.tilt_limits", []),
        ("head.pan_joint", "tilt"),
        ("director.aspect", 0.001),
    ],
)
def test_bad_settings_are_refused_by_name(name, value):
    with pytest.raises(InputError, match=name):
        Settings().updated({name: value})


def test_a_shot_that_leaves_the_picture_is_awaited_at_its_hoop():
    hoop = Hoop(0, (200, 250, 260, 310), 1)
    rising = [
        ball(700 - 12 * n, 250 - 20 * n + 0.45 * n * n, -360, 27 * n - 600) for n in range(15)
    ]
    waiting = direct(rising + [None] * 35, [person(1200, 600)], [hoop])[-1]
    assert waiting.subject == "shot"
    assert holds(waiting.crop, 200, 250)
