"""basketball-vision label."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from tqdm import tqdm

from basketball_vision.cli.options import add_settings, settings_from
from basketball_vision.datasets.clips import label_file, read_clip_labels
from basketball_vision.errors import InputError
from basketball_vision.labelling.cvat import write_for_cvat
from basketball_vision.labelling.teacher import label_frames
from basketball_vision.media.folders import is_recording, videos_in
from basketball_vision.media.inputs import open_source
from basketball_vision.media.read_ahead import read_ahead
from basketball_vision.paths import write_whole
from basketball_vision.settings import Settings


def add_command(commands: Any) -> None:
    """Declare the command."""
    command = commands.add_parser("label", help="write model labels for unlabelled footage")
    command.add_argument(
        "inputs", nargs="+", type=Path, metavar="INPUT", help="a video, a folder of them, or a bag"
    )
    command.add_argument("--out", required=True, type=Path, metavar="DIR", help="gets <stem>.json")
    command.add_argument(
        "--cvat", action="store_true", help="also write <stem>.zip, for correcting in CVAT"
    )
    add_settings(command)
    command.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    """Label each recording that has no labels in the folder yet. A bad one stops no other."""
    settings, status = settings_from(arguments), 0
    clips: dict[Path, Path] = {}
    for path in arguments.inputs:
        found = videos_in(path) if path.is_dir() and not is_recording(path) else [path]
        if not found:
            raise InputError(f"{path}: holds no video")
        for clip in found:
            if (other := clips.setdefault(label_file(clip, arguments.out), clip)) != clip:
                raise InputError(
                    f"{other} and {clip} have the same name, and so would their labels"
                )
    for target, clip in clips.items():
        try:
            print(_label_one(clip, target, arguments.topic, settings))
            if arguments.cvat:
                print(_pack_one(clip, target, arguments.topic))
        except InputError as error:
            print(f"error: {error}", file=sys.stderr)
            status = 1
    return status


def _label_one(clip: Path, target: Path, topic: str, settings: Settings) -> str:
    if target.exists():
        return f"{clip}: kept the labels that are in {target}"
    source = open_source(clip, topic)
    with tqdm(read_ahead(source), clip.name, source.length, False, disable=None) as frames:
        labels = label_frames(frames, settings)
    target.parent.mkdir(parents=True, exist_ok=True)
    write_whole(target, json.dumps(labels).replace('{"frame"', '\n{"frame"') + "\n")
    damage = "".join(f"\n  warning: {reason}" for reason in source.damage)
    return f"{clip}: a ball in play in {len(labels['balls'])} frames; labels in {target}{damage}"


def _pack_one(clip: Path, labels: Path, topic: str) -> str:
    archive = labels.with_suffix(".zip")
    if archive.exists():
        return f"{clip}: kept {archive}"
    count = write_for_cvat(open_source(clip, topic), read_clip_labels(labels), labels.stem, archive)
    return f"{clip}: {count} frames for CVAT in {archive}"
