"""Timing the pipeline, with other models in turn between its frames."""

import functools
import multiprocessing
import resource
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from basketball_vision.ball.heatmap import propose
from basketball_vision.ball.stage import new_finder
from basketball_vision.errors import InputError
from basketball_vision.evaluation.runs import refuse_pixel_settings
from basketball_vision.frame import Frame, check_size
from basketball_vision.frame_pair import FramePairer
from basketball_vision.inference.centre_map import Window
from basketball_vision.inference.onnx_runtime import Session
from basketball_vision.media.inputs import open_source
from basketball_vision.pipeline import Pipeline
from basketball_vision.process import tune_process
from basketball_vision.settings import Settings

_TURN = 100
"""Frames between the peers' turns. Taking turns puts all under the same load and clock speed."""

_RUNS_IN_TURN = 4


@dataclass(frozen=True)
class Timing:
    """What a frame costs. Times are means, except for the latencies and the peers' medians."""

    frames: int
    mean_ms: float
    fps: float
    latency_ms: dict[str, float]
    stage_ms: dict[str, float]
    decoding_ms: float
    heatmap_ms: float
    peak_memory_mb: float
    peer_ms: dict[str, float]


@dataclass(frozen=True)
class Benchmark:
    """The first `frames` of each input, scaled to a long side of `size` if one is given."""

    inputs: Sequence[str]
    settings: Settings
    peers: Sequence[Path] = ()
    frames: int = 300
    size: int | None = None
    topic: str = ""
    direct: bool = False

    def __post_init__(self) -> None:
        """Refuse settings that scaling would make wrong."""
        if self.size:
            refuse_pixel_settings(self.settings, "--size")

    def run(self) -> Timing:
        """Measure in a new process, whose peak memory is then the pipeline's own."""
        context = multiprocessing.get_context("spawn")
        with ProcessPoolExecutor(1, context, tune_process) as process:
            return process.submit(self._measure).result()

    def _measure(self) -> Timing:
        # This first pass also fills the caches, and on a GPU builds a graph for each size.
        for location in self.inputs:
            for _ in Pipeline(self.settings, self.direct).run(self._frames(location, [])):
                pass
        memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        peers = {str(path): _peer(path, self.settings.models.threads) for path in self.peers}
        spent: dict[str, list[float]] = defaultdict(list)
        stages: dict[str, float] = defaultdict(float)
        for location in self.inputs:
            pipeline = Pipeline(self.settings, self.direct)
            for frame in self._frames(location, spent["decoding"]):
                for name, peer in peers.items() if frame.index % _TURN == 0 else ():
                    spent[name] += [_timed(peer) for _ in range(_RUNS_IN_TURN)]
                spent["frame"].append(_timed(functools.partial(pipeline.process_frame, frame)))
            for stage, seconds in pipeline.seconds.items():
                stages[stage] += seconds
        latencies = 1000 * np.array(spent["frame"])
        percentiles = {f"p{p}": float(np.percentile(latencies, p)) for p in (50, 90, 99)}
        return Timing(
            frames=len(latencies),
            mean_ms=float(latencies.mean()),
            fps=float(1000 / latencies.mean()),
            latency_ms={**percentiles, "max": float(latencies.max())},
            stage_ms={stage: 1000 * total / len(latencies) for stage, total in stages.items()},
            decoding_ms=1000 * float(np.mean(spent["decoding"])),
            heatmap_ms=1000 * self._heatmap_seconds(),
            peak_memory_mb=memory,
            peer_ms={name: 1000 * float(np.median(spent[name])) for name in peers},
        )

    def _frames(self, location: str, decoding: list[float]) -> Iterator[Frame]:
        began = time.perf_counter()
        for frame in islice(open_source(location, self.topic), self.frames):
            decoding.append(time.perf_counter() - began)
            scale = self.size / max(frame.width, frame.height) if self.size else 1
            size = round(frame.width * scale), round(frame.height * scale)
            check_size(*size)
            yield Frame(cv2.resize(frame.image, size), frame.time, frame.index)
            began = time.perf_counter()

    def _heatmap_seconds(self) -> float:
        """Time what the BallSeg paper times: two whole frames in, the top-k out."""
        network, pairer = new_finder(self.settings).network, FramePairer()
        pairs = map(pairer.pair, islice(self._frames(self.inputs[0], []), 30))
        runs = (
            functools.partial(propose, network, [p], [Window.whole(p.picture, 1280)], 5)
            for p in pairs
        )
        return float(np.median([_timed(run) for run in runs]))


def _timed(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def _peer(path: Path, threads: int) -> Callable[[], object]:
    """Return a bare pass of an ONNX file in ONNX Runtime on the CPU, on random input."""
    try:
        session = Session(path, threads, arena=True)
        shape = (session.shape[0] or 1, *session.shape[1:])
        if 0 in shape:
            raise ValueError("its input has no fixed size")
        batch = np.random.default_rng(0).random(shape).astype(session.dtype)
        session.run(batch)
    except Exception as error:  # ONNX Runtime's errors share no narrower base class.
        raise InputError(f"{path}: cannot be timed: {error}") from error
    return functools.partial(session.run, batch)
