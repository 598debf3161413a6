"""overlay_node: images and results in; annotated images out."""

import dataclasses
import math
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from sensor_msgs.msg import Image

from basketball_vision import msg
from basketball_vision.errors import InputError
from basketball_vision.frame import Frame
from basketball_vision.media.images import decode_image
from basketball_vision.media.recorder import Recorder
from basketball_vision.paths import free_path
from basketball_vision.production.overlay import Overlay
from basketball_vision.results import FrameResult, HoopScore
from basketball_vision.ros import conversion, transport
from basketball_vision.ros.image_node import ImageNode
from basketball_vision.ros.joining import Join, ResultInput
from basketball_vision.ros.running import run

_PATIENCE = 0.3


class OverlayNode(ImageNode):
    """Holds each image until its own results have come, and then draws them on it."""

    kind = "overlay_node"

    def configure(self, stack: ExitStack) -> None:
        """Open the outputs, and listen for results."""
        self._overlay = Overlay(self.settings)
        self._score: list[HoopScore] = []
        self._track = ResultInput(self, stack, msg.BallTrack, "ball/track")
        self._hoops = ResultInput(self, stack, msg.Hoops, "hoops")
        self._players = ResultInput(self, stack, msg.Players, "players")
        self._framing = ResultInput(self, stack, msg.Framing, "framing")
        self._frames: Join[Frame] = Join(self._track, self._hoops, self._players, self._framing)
        self._heat: ResultInput | None = None
        if self.settings.overlay.ball_heatmap:
            self._heat = ResultInput(self, stack, Image, "ball/heatmap", depth=16)
            self._frames.inputs.append(self._heat)
        self.subscribe(stack, msg.Score, "score", transport.LATCHED, self._note_score)
        self.subscribe(stack, msg.Shot, "shots", transport.RESULTS, self._note_shot)
        self._output = self.publisher(stack, Image, "overlay/image", transport.IMAGES)
        self._recorder: Recorder | None = None
        self._problem = ""
        if self.settings.overlay.record:
            wanted = Path(self.settings.overlay.record).expanduser()
            path = free_path(wanted.parent, wanted.stem, wanted.suffix)
            self._recorder = Recorder(path)
            stack.callback(self._recorder.close)
            self.get_logger().info(f"recording to {path}")

    def process(self, frame: Frame) -> None:
        """Queue the frame, if anyone will see it."""
        if self._recorder or self._output.get_subscription_count():
            self._frames.add(self.header, frame, frame.image.nbytes)
        else:
            self._overlay.occupancy.add(frame, self._players_at(self.header))

    def work(self) -> float:
        """Draw the frames whose results are in, or are not coming."""
        for header, frame in self._frames.ready(_PATIENCE):
            self._draw(header, frame)
        return super().work()

    def status(self) -> tuple[str, str]:
        """Add a recording that has failed."""
        topic, problem = super().status()
        return topic, self._problem or problem

    def finish(self) -> None:
        """Draw all that waits."""
        for header, frame in self._frames.ready(0):
            self._draw(header, frame)

    def _note_score(self, score: msg.Score) -> None:
        self._score = [conversion.count_from(count) for count in score.hoops]

    def _note_shot(self, shot: msg.Shot) -> None:
        self._overlay.announce(shot.hoop, conversion.outcome_from(shot))

    def _players_at(self, header: Any) -> Any:
        return conversion.players_from(self._players.nearest(header) or msg.Players())

    def _draw(self, header: Any, frame: Frame) -> None:
        track, framing = self._track.own(header), self._framing.nearest(header)
        result = FrameResult(
            frame.index,
            frame.time,
            candidates=(),
            ball=track and conversion.track_from(track),
            hoops=tuple(
                conversion.hoops_from(self._hoops.nearest(header, math.inf) or msg.Hoops())
            ),
            shots=(),
            players=self._players_at(header),
            framing=framing and conversion.framing_from(framing),
        )
        heat = self._heat.own(header) if self._heat else None
        self._overlay.settings = self.settings
        image = self._overlay.draw(frame, result, self._score, heat and decode_image(heat)[..., 0])
        if self._output.get_subscription_count():
            self._output.publish(conversion.image_message(header, image))
        if self._recorder:
            try:
                self._recorder.write(dataclasses.replace(frame, image=image))
            except InputError as error:
                # A full disk must not end the launch, and the score with it.
                self._recorder, self._problem = None, str(error)


def main() -> int:
    """Run the node."""
    return run(OverlayNode, sends_video=True)
