"""The nodes' parameters: the library's settings, and those that only a node has."""

from dataclasses import dataclass, field

from basketball_vision.schema import Section, setting
from basketball_vision.settings import Settings


@dataclass(frozen=True)
class InputSettings(Section):
    """How a node receives images."""

    queue: int = setting(
        3, "Images that may wait; when one more comes, the oldest is dropped.", limits=(1, 100)
    )


@dataclass(frozen=True)
class VideoSettings(Section):
    """What video_node plays, and how."""

    source: str = setting("", "Video file, stream URL or rosbag2; empty for the built-in scene.")
    topic: str = setting("", "The image topic of a bag that has several.")
    rate: float = setting(1.0, "Playback speed, unless lossless.", "x", (0.01, 100))
    loop: bool = setting(
        False, "Start again at the end, after a gap of a second. Stamps keep increasing."
    )
    lossless: bool = setting(False, "Send each image once every node has handled the last.")
    clock: bool = setting(False, "Publish the images' stamps on /clock.")
    frame_id: str = setting("camera_optical_frame", "For images whose source names no frame.")
    wait_for: str = setting("", "Nodes that must be ready first: names, separated by spaces.")
    exit_at_end: bool = setting(True, "Exit once the nodes have finished with the last image.")


@dataclass(frozen=True)
class OverlaySettings(Section):
    """What overlay_node draws."""

    trail: float = setting(0.7, "Length of the ball's trail.", "s", (0, 10))
    scoreboard: bool = setting(True, "Draw the score.")
    players: bool = setting(True, "Draw the players' boxes and ids.")
    framing: bool = setting(True, "Draw the director's view.")
    heatmap: bool = setting(False, "Colour the floor by how long players have stood there.")
    ball_heatmap: bool = setting(False, "Blend in `ball/heatmap`, which costs ball_node time.")
    record: str = setting("", "Also write an MP4 here. A name that is taken gets a number.")


@dataclass(frozen=True)
class ClipSettings(Section):
    """Where highlight_node writes."""

    folder: str = setting(
        "", "Each namespace gets a folder here; empty for `$ROS_HOME/basketball_vision/highlights`."
    )
    keep_free: float = setting(
        200.0, "No clip is begun with less disk free.", "MB", (0, 1000000000)
    )


@dataclass(frozen=True)
class JournalSettings(Section):
    """How scoring_node keeps the score on disk."""

    folder: str = setting(
        "", "Each namespace gets a folder here; empty for `$ROS_HOME/basketball_vision/scores`."
    )
    game: str = setting(
        "", "Resume the last game of this name. The launch files set it, anew for each launch."
    )


@dataclass(frozen=True)
class NodeSettings(Settings):
    """Every parameter of every node."""

    autostart: bool = setting(True, "Configure and activate at start, with no lifecycle manager.")
    input: InputSettings = field(default_factory=InputSettings)
    video: VideoSettings = field(default_factory=VideoSettings)
    overlay: OverlaySettings = field(default_factory=OverlaySettings)
    clips: ClipSettings = field(default_factory=ClipSettings)
    journal: JournalSettings = field(default_factory=JournalSettings)


_ANALYSING = "input.", "models.backend", "models.threads"
_PREFIXES = {
    "ball_node": (
        *(*_ANALYSING, "models.ball", "methods.ball"),
        *("ball.", "ballseg.", "court.", "geometry."),
    ),
    "scoring_node": (
        *(*_ANALYSING, "models.ball_", "models.hoop", "models.shot", "models.bsd_hoop"),
        *("methods.hoop", "methods.scoring", "hoop.", "scoring.", "bsd.", "journal."),
    ),
    "player_node": (*_ANALYSING, "models.player", "players.", "court.polygon"),
    "director_node": ("input.", "director.", "head.", "geometry.rectified"),
    "highlight_node": ("input.", "highlights.", "clips."),
    "detections_node": (),
    "video_node": ("video.",),
    "overlay_node": ("input.", "overlay.", "court.polygon"),
}
NODES = tuple(_PREFIXES)
SHARING_NODES = "ball_node", "scoring_node", "player_node"
"""Those that can share a process, in the order in which they then get each image."""

_LIVE = (
    *("ball.", "hoop.", "scoring.", "court.", "geometry.", "players.", "director.", "highlights."),
    *(f"overlay.{name}" for name in ("trail", "scoreboard", "players", "framing", "heatmap")),
)
_BUILT_IN = ("use_sim_time", "start_type_description_service", "qos_overrides.")


def belongs_to(node: str, name: str) -> bool:
    """Tell whether `node` has the parameter `name`."""
    return name.startswith(("autostart", *_PREFIXES[node]))


def is_live(name: str) -> bool:
    """Tell whether a parameter may change while its node is configured."""
    return name.startswith(_LIVE)


def is_built_in(name: str) -> bool:
    """Tell whether a parameter is ROS's own."""
    return name.startswith(_BUILT_IN)
