"""Training the hoop network."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.random import Generator
from torch import Tensor

from basketball_vision.evaluation.labels import read_clip_labels
from basketball_vision.hoop.detector import detect, search_windows
from basketball_vision.inference.model import Network
from basketball_vision.media.video import Video
from basketball_vision.pyramid import Pyramid
from basketball_vision.training.augmentation import degrade
from basketball_vision.training.centre_loss import centre_targets
from basketball_vision.training.loop import Batches, stack
from basketball_vision.training.scenes import Scene, boxes, from_corners, group_weights, venue
from basketball_vision.training.views import ViewSampler

WIDTHS = (13.0, 120.0)


def labelled_hoop_frames(video: Path) -> Iterator[Scene]:
    """Yield the frames of a clip whose hoops are known: all through, if the camera is fixed."""
    labels, source = read_clip_labels(video.with_suffix(".json")), Video(video)
    known = labels.hoops
    if labels.fixed_camera:
        spread = np.linspace(0, (source.length or 1) - 1, 4).astype(int).tolist()
        in_net = [frame + later for frame, _ in labels.shots or () for later in (0, 4)]
        known = dict.fromkeys(spread + in_net, known[0])
    for frame in source:
        if frame.index in known:
            yield Scene(Pyramid(frame.image), from_corners(known[frame.index]), venue(video))


def model_labelled_hoop_frames(video: Path, network: Network) -> Iterator[Scene]:
    """Yield a frame a second, with the hoops that `network` is sure of."""
    source = Video(video)
    for frame in islice(source, 15, None, 30):
        picture = Pyramid(frame.image)
        found = detect(network, picture, search_windows(picture, 1280))
        sure = boxes([peak[1:] for peak in found if peak.score >= 0.6])
        unsure = boxes([peak[1:] for peak in found if 0.35 < peak.score < 0.6])
        yield Scene(picture, sure, venue(video), ignored=unsure)


def hoop_batches(stills: Sequence[Scene], frames: Sequence[Scene]) -> Batches:
    """Return a source of batches, a quarter of them from video `frames`."""
    chances = np.hstack([0.75 * group_weights(stills, 0.35), 0.25 * group_weights(frames, 0.7)])
    sampler = ViewSampler([*stills, *frames], chances, WIDTHS, tilt=0.09)

    def batch(random: Generator) -> tuple[Tensor, Tensor]:
        size, count = (256, 16) if random.random() < 0.25 else (160, 32)
        views = [
            (sampler.around_object if index % 8 < 5 else sampler.background)(random, size)
            for index in range(count)
        ]
        pixels = [degrade(random, [view.image]) for view in views]
        return stack(pixels, [centre_targets(view, (9, 170)) for view in views])

    return batch
