"""Analysing one recording into a folder of results."""

import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from tqdm import tqdm

from basketball_vision.errors import InputError
from basketball_vision.frame import Frame
from basketball_vision.interruption import uninterrupted
from basketball_vision.media.locations import is_url
from basketball_vision.media.read_ahead import read_ahead
from basketball_vision.media.source import Recorded, Source
from basketball_vision.media.stamps import SECOND
from basketball_vision.node_settings import NodeSettings
from basketball_vision.paths import new_folder
from basketball_vision.pipeline import Pipeline
from basketball_vision.production.report import Report
from basketball_vision.result_files import ResultFiles
from basketball_vision.results import FrameResult
from basketball_vision.settings import Settings

_Step = tuple[Frame, Recorded, FrameResult]


class Analysis:
    """One run of the pipeline over a source."""

    def __init__(
        self, settings: Settings, direct: bool = False, report: bool = False, bag: bool = False
    ) -> None:
        """Load the models. A `report` implies `direct`. With `bag`, results go in a rosbag2 too."""
        self._settings, self._direct = settings, direct or report
        self._wants_report, self._wants_bag = report, bag
        self._pipeline = Pipeline(settings, self._direct)
        self._report: Report | None = None
        self._complete = False
        self.folder: Path | None = None
        self.page: Path | None = None
        self.warnings: list[str] = []
        self.report_error: InputError | None = None
        """Why the report failed. That does not cost the other results."""

    def run(self, source: Source, out: Path, stem: str) -> str:
        """Write the results in a new folder in `out`, and return a summary for people."""
        began, steps = time.monotonic(), self._steps(source)
        first = next(steps)  # An input with no usable frame leaves no folder behind.
        outputs = ExitStack()
        try:
            files = self._write(source, chain([first], steps), out, stem, outputs)
        finally:
            # Also after Ctrl-C, which for a live stream is the only way to end.
            with uninterrupted():
                outputs.close()
        self.warnings += [why + f" ({n} times)" * (n > 1) for why, n in source.damage.items()]
        self.warnings += filter(None, [self._pipeline.calibration.problem])
        seconds, frames = time.monotonic() - began, files.frames
        score = [
            f"  hoop {s.hoop}: {s.made} made, {s.attempts - s.made} missed"
            for s in files.scoreboard.hoops
        ]
        return "\n".join(
            [
                f"{source.name}: {frames} frames in {seconds:.1f} s ({frames / seconds:.0f} fps)",
                *(score or ["  no hoop found"]),
                f"  results in {self.folder}",
                *([f"  report: {self.page}"] if self.page else []),
            ]
        )

    def _steps(self, source: Source) -> Iterator[_Step]:
        noted: deque[tuple[Any, Recorded | None]] = deque()
        waiting: deque[tuple[Frame, Recorded]] = deque()
        frame_id = NodeSettings().video.frame_id

        # The reader runs ahead, so what belongs to each frame is noted as it is read.
        def read() -> Iterator[Frame]:
            for frame in source:
                noted.append((source.camera_info, source.latest))
                yield frame

        def calibrated() -> Iterator[Frame]:
            for frame in read_ahead(read()):
                self._pipeline.calibration.info, recorded = noted.popleft()
                stamp = round(frame.time * SECOND)
                waiting.append((frame, recorded or Recorded(stamp, frame_id, stamp)))
                yield frame

        return ((*waiting.popleft(), result) for result in self._pipeline.run(calibrated()))

    def _write(
        self, source: Source, steps: Iterable[_Step], out: Path, stem: str, outputs: ExitStack
    ) -> ResultFiles:
        """Write each step. What is left to finish goes on `outputs`, which closes the bag first."""
        with uninterrupted():
            folder = self.folder = new_folder(out, stem)
            outputs.callback(self._finish_report)
            files = ResultFiles(folder, source.name, source.damage)
            outputs.push(lambda failure, *_: files.close(self._complete and not failure))
            bag = None
            if self._wants_bag:
                # rosbags takes a while to import.
                from basketball_vision.result_bag import ResultBag

                bag = ResultBag(folder / "bag", self._direct)
                outputs.callback(lambda: bag.close(self._complete))
            if self._wants_report:
                with self._reporting():
                    title = source.name if is_url(source.name) else Path(source.name).name
                    self._report = Report(folder, title, self._settings)
        with tqdm(steps, folder.name, source.length, False, unit="frame", disable=None) as progress:
            for frame, recorded, result in progress:
                with uninterrupted():
                    files.add(result)
                    if bag:
                        bag.add(frame, recorded, result, files.scoreboard.hoops)
                    if self._report:
                        with self._reporting():
                            self._report.add(frame, result)
        self._complete = True
        return files

    def _finish_report(self) -> None:
        if report := self._report:
            with self._reporting():
                self.page = report.finish(self._complete)
            if report.shortened:
                self.warnings.append("a highlight is cut short; raise highlights.memory")

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (InputError, OSError) as error:
            if self._report:
                self._report.abandon()  # On a full disk, that makes room for the results.
            self._report, self.report_error = None, InputError(f"no report: {error}")
