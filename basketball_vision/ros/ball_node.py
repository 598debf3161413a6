"""ball_node: images in; candidates, track and heatmap out."""

from contextlib import ExitStack

from geometry_msgs.msg import PoseWithCovarianceStamped
from sensor_msgs.msg import Image

from basketball_vision.ball.stage import BallStage
from basketball_vision.frame import Frame
from basketball_vision.msg import BallCandidates, BallTrack
from basketball_vision.ros import conversion, transport
from basketball_vision.ros.camera_info_input import CameraInfoInput
from basketball_vision.ros.image_node import ImageNode
from basketball_vision.ros.running import run


class BallNode(ImageNode):
    """Wires a `BallStage` to its topics."""

    kind = "ball_node"

    def configure(self, stack: ExitStack) -> None:
        """Load the ball models."""
        self._stage = BallStage(self.settings)
        self._candidates = self.publisher(
            stack, BallCandidates, "ball/candidates", transport.RESULTS
        )
        self._track = self.publisher(stack, BallTrack, "ball/track", transport.RESULTS)
        self._heatmap = self.publisher(stack, Image, "ball/heatmap", transport.IMAGES)
        self._pose = self.publisher(
            stack, PoseWithCovarianceStamped, "ball/pose", transport.RESULTS
        )
        self._camera_info = CameraInfoInput(self, stack, self._stage.calibration)

    def process(self, frame: Frame) -> None:
        """Publish the frame's results."""
        self._stage.settings = self.settings
        result = self._stage.process(self.pair)
        track = conversion.track_message(self.header, frame, result.track)
        self._track.publish(track)
        self._candidates.publish(
            conversion.candidates_message(self.header, frame, result.candidates)
        )
        if self._pose.get_subscription_count() and (pose := conversion.pose_message(track)):
            self._pose.publish(pose)
        if self._heatmap.get_subscription_count():
            heat = self._stage.heatmap(self.pair)
            self._heatmap.publish(conversion.image_message(self.header, heat))

    def work(self) -> float:
        """Look out for a calibration too."""
        self._camera_info.poll()
        return super().work()

    def status(self) -> tuple[str, str]:
        """Add a camera_info that cannot be used."""
        topic, problem = super().status()
        return topic, problem or self._stage.calibration.problem


def main() -> int:
    """Run the node."""
    return run(BallNode)
