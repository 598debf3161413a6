"""A post at every hoop in view, which lasts for as long as its hoop and the stream do."""

from collections.abc import Callable, Sequence
from typing import Generic, Protocol, TypeVar

from basketball_vision.frame_pair import FramePair
from basketball_vision.results import Box, Hoop

_Shot = TypeVar("_Shot")


class Post(Protocol[_Shot]):
    """Watches one hoop, and hands over each shot once it has ended."""

    def process(self, pair: FramePair, box: Box) -> list[_Shot]:
        """Take the next frame."""

    def stall(self) -> list[_Shot]:
        """End what can be judged without the frames that have stopped coming."""

    def finish(self) -> list[_Shot]:
        """End all, because nothing more will be seen."""


class Posts(Generic[_Shot]):
    """Gives each shot with its hoop's id."""

    def __init__(self, new_post: Callable[[], Post[_Shot]]) -> None:
        """Start with no hoop."""
        self._new_post = new_post
        self._posts: dict[int, Post[_Shot]] = {}

    def process(self, pair: FramePair, hoops: Sequence[Hoop]) -> list[tuple[int, _Shot]]:
        """Return the shots that the next frame ends."""
        ended = self.finish(keep=() if pair.previous is None else [hoop.id for hoop in hoops])
        for hoop in hoops:
            if hoop.id not in self._posts:
                self._posts[hoop.id] = self._new_post()
            ended += [(hoop.id, shot) for shot in self._posts[hoop.id].process(pair, hoop.box)]
        return ended

    def stall(self) -> list[tuple[int, _Shot]]:
        """Return the shots that can be judged without the frames that have stopped coming."""
        return [(hoop, shot) for hoop, post in self._posts.items() for shot in post.stall()]

    def finish(self, keep: Sequence[int] = ()) -> list[tuple[int, _Shot]]:
        """Stop watching all hoops but those to `keep`, and return the shots under way there."""
        gone = [hoop for hoop in self._posts if hoop not in keep]
        return [(hoop, shot) for hoop in gone for shot in self._posts.pop(hoop).finish()]
