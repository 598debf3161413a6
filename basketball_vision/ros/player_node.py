"""player_node: images in; the people on the court, and where they have been, out."""

from contextlib import ExitStack

from sensor_msgs.msg import Image

from basketball_vision.frame import Frame
from basketball_vision.msg import Players
from basketball_vision.production.activity import Occupancy
from basketball_vision.production.players import PlayerStage
from basketball_vision.ros import conversion, transport
from basketball_vision.ros.image_node import ImageNode
from basketball_vision.ros.running import run

_HEATMAP_PERIOD = 1.0


class PlayerNode(ImageNode):
    """Wires a `PlayerStage` to its topics."""

    kind = "player_node"

    def configure(self, stack: ExitStack) -> None:
        """Load the person model."""
        self._stage, self._occupancy = PlayerStage(self.settings), Occupancy()
        self._drawn = -_HEATMAP_PERIOD
        self._players = self.publisher(stack, Players, "players", transport.RESULTS)
        self._heatmap = self.publisher(stack, Image, "players/heatmap", transport.IMAGES)

    def process(self, frame: Frame) -> None:
        """Publish the frame's results."""
        self._stage.settings = self.settings
        players = self._stage.process(self.pair)
        self._players.publish(conversion.players_message(self.header, frame, players))
        self._occupancy.add(frame, players)
        if (
            abs(frame.time - self._drawn) >= _HEATMAP_PERIOD
            and self._heatmap.get_subscription_count()
        ):
            self._drawn = frame.time
            self._heatmap.publish(conversion.image_message(self.header, self._occupancy.heat()))


def main() -> int:
    """Run the node."""
    return run(PlayerNode)
