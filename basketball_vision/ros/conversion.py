"""Library results to rclpy's messages, and back."""

import math
from types import SimpleNamespace
from typing import Any, get_args

from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, PoseWithCovarianceStamped, Vector3
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header

from basketball_vision import msg, results
from basketball_vision.frame import Array
from basketball_vision.messages import FRAMING_FLOATS, PLAYER_FLOATS, TRACK_FLOATS, Messages, floats

_MESSAGES = Messages(SimpleNamespace(**vars(msg), Time=Time, Point=Point, Vector3=Vector3))

time_message = _MESSAGES.time
candidates_message = _MESSAGES.candidates
track_message = _MESSAGES.track
hoops_message = _MESSAGES.hoops
players_message = _MESSAGES.players
framing_message = _MESSAGES.framing
shot_message = _MESSAGES.shot
score_message = _MESSAGES.score


def image_message(header: Header, pixels: Array) -> Image:
    """Return BGR or grey pixels as an image."""
    height, width = pixels.shape[:2]
    encoding = "bgr8" if pixels.ndim == 3 else "mono8"
    message = Image(
        header=header, height=height, width=width, encoding=encoding, step=pixels[0].size
    )
    # Assigning to `data` would check every byte in Python.
    message.data.frombytes(pixels.ravel().data)
    return message


def camera_info_message(header: Header, stored: Any) -> CameraInfo:
    """Return a bag's camera_info, for the image with this `header`."""
    message = CameraInfo(header=header, **{name: getattr(stored, name).tolist() for name in "dkrp"})
    for name in ("height", "width", "distortion_model", "binning_x", "binning_y"):
        setattr(message, name, getattr(stored, name))
    for name in message.roi.get_fields_and_field_types():
        setattr(message.roi, name, getattr(stored.roi, name))
    return message


def pose_message(track: msg.BallTrack) -> PoseWithCovarianceStamped | None:
    """Return a track's position as the message that RViz draws, or None if it is unknown."""
    if math.isnan(track.position.z):
        return None
    message = PoseWithCovarianceStamped(header=track.header)
    message.pose.pose.position = track.position
    message.pose.covariance.reshape(6, 6)[:3, :3] = track.position_covariance.reshape(3, 3)
    return message


def track_from(message: msg.BallTrack) -> results.Track | None:
    """Return the track in a message, or None while searching."""
    if message.state == msg.BallTrack.SEARCHING:
        return None
    return results.Track(
        state="tracking" if message.state == msg.BallTrack.TRACKING else "coasting",
        id=message.id,
        covariance=tuple(message.covariance),
        **floats(message, TRACK_FLOATS),
    )


def hoops_from(message: msg.Hoops) -> list[results.Hoop]:
    """Return the hoops in a message."""
    return [results.Hoop(hoop.id, _box_from(hoop.box), hoop.score) for hoop in message.hoops]


def players_from(message: msg.Players) -> tuple[results.Player, ...]:
    """Return the people in a message."""
    return tuple(
        results.Player(p.id, _box_from(p.box), detected=p.detected, **floats(p, PLAYER_FLOATS))
        for p in message.players
    )


def framing_from(message: msg.Framing) -> results.Framing:
    """Return the framing in a message."""
    subjects = {getattr(msg.Framing, name.upper()): name for name in get_args(results.Subject)}
    subject = subjects.get(message.subject, "wide")
    return results.Framing(subject, _box_from(message.crop), **floats(message, FRAMING_FLOATS))


def _box_from(box: msg.Box) -> results.Box:
    return box.x0, box.y0, box.x1, box.y1


def outcome_from(message: msg.Shot) -> results.Outcome:
    """Return a shot's outcome."""
    return "made" if message.outcome == msg.Shot.MADE else "missed"


def count_from(message: Any) -> results.HoopScore:
    """Return the count in a HoopScore or a CorrectScore request."""
    return results.HoopScore(message.hoop, message.made, message.attempts)
