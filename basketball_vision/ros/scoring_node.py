"""scoring_node: images in; hoops, shots and the score out."""

import time
from collections import deque
from collections.abc import Iterable
from contextlib import ExitStack
from typing import Any

from std_srvs.srv import Trigger

from basketball_vision import msg
from basketball_vision.frame import Frame
from basketball_vision.media.stamps import nanoseconds
from basketball_vision.results import Shot
from basketball_vision.ros import conversion, transport
from basketball_vision.ros.home import folder_of
from basketball_vision.ros.image_node import ImageNode
from basketball_vision.ros.running import run
from basketball_vision.scoring.approach import MOST_STEPS
from basketball_vision.scoring.game import Game
from basketball_vision.scoring.journal import Journal
from basketball_vision.scoring.stage import ScoringStage
from basketball_vision.srv import CorrectScore

_JOURNAL_PERIOD = 1.0


class ScoringNode(ImageNode):
    """Wires a `ScoringStage`, a `Game` and its `Journal` to their topics and services."""

    kind = "scoring_node"
    _configured_before = False
    _game: Game
    _presumed: bool
    _kept: float

    def configure(self, stack: ExitStack) -> None:
        """Load the models, and start a game or resume the one that an earlier process left."""
        self._stage = ScoringStage(self.settings)
        self._recent_stamps: deque[tuple[int, Any]] = deque(maxlen=MOST_STEPS + 1)
        self._sent_score: object = None
        self._hoops = self.publisher(stack, msg.Hoops, "hoops", transport.LATCHED)
        self._shots = self.publisher(stack, msg.Shot, "shots", transport.RESULTS)
        self._score = self.publisher(stack, msg.Score, "score", transport.LATCHED)
        self.serve(stack, Trigger, "hoops/detect", lambda _: self._stage.detect_again())
        self.serve(stack, Trigger, "score/reset", self._reset)
        self.serve(stack, CorrectScore, "score/correct", self._correct)
        self._open_game(stack)
        self._publish(())

    def process(self, frame: Frame) -> None:
        """Publish the frame's results."""
        stamp = nanoseconds(self.header.stamp)
        if self._presumed and self._game.standing.is_replaced_by(stamp, self.attendance.replay):
            self.get_logger().info("a new replay has begun, so the score starts at zero")
            self._game = Game()
            self._journal.begin()
        self._presumed, self._stage.settings = False, self.settings
        self._recent_stamps.append((frame.index, self.header.stamp))
        found, shots = self._stage.process(self.pair)
        hoops = self._game.see(found, frame.width, stamp)
        self._publish(shots)
        self._hoops.publish(conversion.hoops_message(self.header, frame, hoops))

    def work(self) -> float:
        """Keep the journal up with hoops that move, and try again after a disk has failed."""
        if time.monotonic() - self._kept > _JOURNAL_PERIOD:
            if not self._presumed:
                self._game.replay = self.attendance.replay or self._game.replay
            self._keep()
        return super().work()

    def status(self) -> tuple[str, str]:
        """Add a journal that cannot be written."""
        topic, problem = super().status()
        return topic, problem or self._journal.problem

    def stall(self) -> None:
        """Decide the shots whose ball is past the rim."""
        self._publish(self._stage.stall())

    def finish(self) -> None:
        """Decide the shots under way."""
        self._publish(self._stage.finish())

    def _open_game(self, stack: ExitStack) -> None:
        wanted, image = self.settings.journal, self.resolve_topic_name("image")
        camera = f"{self.context.get_domain_id()} {self.get_name()} {image}"
        self._journal = Journal(folder_of(self, wanted.folder, "scores"), camera, wanted.game)
        stack.callback(lambda: None if self.failed else self._journal.end())
        standing = None if self._configured_before else self._journal.resume()
        self._game, self._configured_before = Game(standing), True
        # With no name to go by, only the first image can show that it is another game after all.
        self._presumed = standing is not None and not wanted.game
        if standing:
            self.get_logger().info(f"resuming the game in {self._journal.path}")

    def _reset(self, _request: Any) -> None:
        self._game.reset()
        self._journal.begin()
        self._publish(())

    def _correct(self, request: Any) -> None:
        self._game.scoreboard.correct(conversion.count_from(request))
        self._publish(())

    def _keep(self) -> None:
        self._journal.keep(self._game.standing)
        self._kept = time.monotonic()

    def _publish(self, shots: Iterable[Shot]) -> None:
        numbered, hoops = self._game.count(shots), self._game.scoreboard.hoops
        score = self._game.number, self._game.started, hoops
        if score == self._sent_score:
            return
        self._sent_score = score
        # First, so that whatever anyone has heard is on disk.
        self._keep()
        started = conversion.time_message(self._game.started or 0)
        game = msg.Game(number=self._game.number, started=started)
        for number, shot in numbered:
            _, at_rim = min(self._recent_stamps, key=lambda each: abs(each[0] - shot.frame))
            self._shots.publish(conversion.shot_message(self.header, game, number, shot, at_rim))
            self.get_logger().info(f"hoop {shot.hoop}: {shot.outcome} ({shot.confidence:.2f})")
        self._score.publish(conversion.score_message(self.header, game, hoops))


def main() -> int:
    """Run the node."""
    return run(ScoringNode)
