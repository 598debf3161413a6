"""Every setting of the library, with its unit, range and meaning.

ROS parameters, their validation and the table in the docs are all derived from these classes.
"""

from dataclasses import dataclass, field

from basketball_vision.errors import InputError
from basketball_vision.schema import Section, setting


@dataclass(frozen=True)
class ModelSettings(Section):
    """Which networks run, and on how many threads."""

    backend: str = setting(
        "auto",
        "What runs the networks; `auto` is the fastest present.",
        choices=("auto", "onnxruntime", "torch", "cuda", "tensorrt"),
    )
    threads: int = setting(1, "Threads for each network.", limits=(1, 64))
    ball_proposal: str = setting("", "Folder of the heatmap model; empty for the shipped one.")
    ball_verifier: str = setting("", "Folder of the verifier model; empty for the shipped one.")
    ball_teacher: str = setting("", "Folder of the teacher model; empty for the shipped one.")
    hoop: str = setting("", "Folder of the hoop model; empty for the shipped one.")
    player: str = setting("", "Folder of the person model; empty for the shipped one.")
    shot: str = setting("", "Folder of the shot outcome model; empty for the shipped one.")
    ballseg: str = setting("", "Folder of BallSeg's model; empty for the shipped one.")
    ballseg_rgb: str = setting("", "Folder of its 3-channel variant; empty for the shipped one.")
    bsd_hoop: str = setting("", "Folder of BSD's hoop model; empty for the shipped one.")


@dataclass(frozen=True)
class MethodSettings(Section):
    """Ours, or the papers' as published."""

    ball: str = setting(
        "default", "What finds the ball.", choices=("default", "ballseg", "ballseg_rgb")
    )
    hoop: str = setting("default", "What finds the hoops.", choices=("default", "bsd"))
    scoring: str = setting("default", "What judges the shots.", choices=("default", "bsd"))


@dataclass(frozen=True)
class BallSegSettings(Section):
    """For BallSeg's method."""

    size: int = setting(1024, "Long side to which each frame is scaled.", "px", (160, 4096))


@dataclass(frozen=True)
class BsdSettings(Section):
    """For BSD's methods."""

    size: int = setting(544, "Long side to which the first frame is scaled.", "px", (160, 4096))
    threshold: float = setting(0.5, "Lowest score of a hoop.", limits=(0.01, 1))
    blur: float = setting(0.08, "Sigma of the Gaussian filter.", "hoop widths", (0.001, 0.5))
    change: int = setting(12, "A pixel that differs more has moved.", "grey levels", (1, 254))


@dataclass(frozen=True)
class BallSettings(Section):
    """How candidates are found and followed."""

    top_k: int = setting(5, "Most candidates reported for a frame.", limits=(1, 64))
    threshold: float = setting(0.01, "Lowest score of a candidate.", limits=(0, 1))
    suppression: float = setting(
        0.6, "Of two candidates closer than this, the weaker is dropped.", "diameters", (0.1, 20)
    )
    search_size: int = setting(
        640, "Long side at which the whole frame is searched.", "px", (160, 4096)
    )
    detail_size: int = setting(
        4096, "Longest side at which small balls are sought, a part at a time.", "px", (160, 8192)
    )
    coast_time: float = setting(0.5, "How long an unseen ball is still predicted.", "s", (0, 5))
    search_period: float = setting(
        0.12,
        "Time between wide searches while the ball is followed; 0 covers all of every frame.",
        "s",
        (0, 10),
    )
    second_opinions: float = setting(
        5.0, "Most doubtful candidates that the slow teacher checks.", "a second", (0, 1000)
    )
    crops: int = setting(1, "The heatmap is the mean of this many similar crops.", limits=(1, 9))


@dataclass(frozen=True)
class HoopSettings(Section):
    """How hoops are found and kept."""

    threshold: float = setting(0.4, "Lowest score of a new hoop.", limits=(0.05, 1))
    search_size: int = setting(1280, "Long side at which hoops are sought.", "px", (320, 4096))
    search_period: float = setting(
        10.0, "Time between searches for more hoops while the view is steady.", "s", (0.1, 3600)
    )
    boxes: tuple[float, ...] = setting(
        (), "Fixed hoops, as x0, y0, x1, y1 around each rim and net. Turns detection off.", "px"
    )

    def __post_init__(self) -> None:
        """Check that the boxes are whole."""
        super().__post_init__()
        x0, y0, x1, y1 = (self.boxes[start::4] for start in range(4))
        if len(self.boxes) % 4 or any(b - a < 4 for a, b in zip(x0 + y0, x1 + y1, strict=True)):
            raise InputError(
                "boxes needs x0, y0, x1, y1 for each hoop, at least 4 px wide and high;"
                f" got {list(self.boxes)}"
            )


@dataclass(frozen=True)
class ScoringSettings(Section):
    """How shots are judged."""

    made_threshold: float = setting(
        0.5, "A shot counts as made when its probability reaches this.", limits=(0.01, 0.99)
    )


@dataclass(frozen=True)
class CourtSettings(Section):
    """Which part of the picture is the court."""

    polygon: tuple[float, ...] = setting(
        (), "The corners of the floor, as x, y, x, y and so on; empty for all of it.", "px"
    )
    reach: float = setting(
        11.0, "How high above that floor a ball may first be found.", "diameters", (0, 100)
    )

    def __post_init__(self) -> None:
        """Check that the polygon encloses something."""
        super().__post_init__()
        x, y = self.polygon[::2], self.polygon[1::2]
        if self.polygon and (len(x) != len(y) or len(x) < 3 or min(len(set(x)), len(set(y))) < 2):
            raise InputError(
                f"polygon needs x, y for 3 or more corners of an area; got {[*self.polygon]}"
            )


@dataclass(frozen=True)
class GeometrySettings(Section):
    """How camera_info is used."""

    ball_diameter: float = setting(0.24, "Of the real ball; a size 6 is 0.23.", "m", (0.01, 1))
    rectified: bool = setting(False, "The images are rectified: use `p`, and not `k` and `d`.")


@dataclass(frozen=True)
class PlayerSettings(Section):
    """How people are found and followed."""

    threshold: float = setting(0.35, "Lowest score of a new person.", limits=(0.1, 1))
    period: float = setting(0.33, "Time between detections.", "s", (0, 5))
    search_size: int = setting(640, "Long side at which people are sought.", "px", (160, 4096))
    coast_time: float = setting(0.7, "How long a missed person is still followed.", "s", (0, 10))


@dataclass(frozen=True)
class DirectorSettings(Section):
    """How the view follows play."""

    aspect: float = setting(
        0.0, "The view's width over its height; 0 for the picture's.", limits=(0, 8)
    )
    max_zoom: float = setting(1.8, "Magnification of the tightest view.", "x", (1, 30))
    lead: float = setting(0.5, "How far ahead of the ball the view looks.", "s", (0, 2))
    patience: float = setting(1.5, "How long the place of a lost ball stays in view.", "s", (0, 30))
    dead_zone: float = setting(
        0.08, "How far the subject may stray before the view moves.", "views", (0, 0.4)
    )
    max_speed: float = setting(0.8, "Of the crop's centre.", "frame widths/s", (0.01, 10))
    max_acceleration: float = setting(2.8, "Of the crop's centre.", "frame widths/s²", (0.01, 100))
    picture_size: int = setting(1280, "Long side of the cropped picture.", "px", (64, 4096))

    def __post_init__(self) -> None:
        """Refuse a sliver."""
        super().__post_init__()
        if 0 < self.aspect < 1 / 8:
            raise InputError(f"aspect must be 0, or from 0.125 to 8, not {self.aspect}")


@dataclass(frozen=True)
class HeadSettings(Section):
    """A motorised head."""

    carries_camera: bool = setting(False, "The images come from the head. Needs `joint_states`.")
    pan_joint: str = setting("pan", "Name of the joint that turns left, in radians.")
    tilt_joint: str = setting("tilt", "Name of the joint that turns down, in radians.")
    zoom_joint: str = setting("", "Name of the joint that is the magnification; empty for none.")
    pan_limits: tuple[float, ...] = setting((-1.5, 1.5), "Least and most pan to command.", "rad")
    tilt_limits: tuple[float, ...] = setting((-0.6, 0.6), "Least and most tilt to command.", "rad")
    max_speed: float = setting(1.5, "Of a head that carries the camera.", "rad/s", (0.01, 20))
    max_acceleration: float = setting(4.5, "Of such a head.", "rad/s²", (0.01, 200))
    lag: float = setting(
        0.1, "How late the head follows; the view leads by this more.", "s", (0, 1)
    )
    field_of_view: float = setting(
        1.2, "Across the widest picture. Used when there is no `camera_info`.", "rad", (0.02, 3)
    )

    def __post_init__(self) -> None:
        """Check the limits and the names."""
        super().__post_init__()
        for name in ("pan_limits", "tilt_limits"):
            limits = getattr(self, name)
            if len(limits) != 2 or not -7 < limits[0] <= limits[1] < 7:
                raise InputError(
                    f"{name} needs the least and the most, in radians; got {[*limits]}"
                )
        names = self.pan_joint, self.tilt_joint, self.zoom_joint
        if len(set(names)) < 3 or not all(names[:2]):
            raise InputError(
                f"pan_joint and the other joints each need their own name; got {names}"
            )


@dataclass(frozen=True)
class HighlightSettings(Section):
    """What a highlight clip holds."""

    lead: float = setting(5.0, "Length of a clip before the basket.", "s", (0, 60))
    tail: float = setting(2.0, "Length of a clip after the basket.", "s", (0.1, 60))
    size: int = setting(
        1920, "Longest side of a clip; larger pictures are scaled.", "px", (64, 4096)
    )
    memory: float = setting(300.0, "Most that the buffer of frames may take.", "MB", (1, 16000))


@dataclass(frozen=True)
class Settings(Section):
    """All settings. A parameter's name is its path here, such as `ball.top_k`.

    >>> Settings().updated({"ball.top_k": 3}).ball.top_k
    3
    """

    models: ModelSettings = field(default_factory=ModelSettings)
    ball: BallSettings = field(default_factory=BallSettings)
    hoop: HoopSettings = field(default_factory=HoopSettings)
    scoring: ScoringSettings = field(default_factory=ScoringSettings)
    court: CourtSettings = field(default_factory=CourtSettings)
    geometry: GeometrySettings = field(default_factory=GeometrySettings)
    players: PlayerSettings = field(default_factory=PlayerSettings)
    director: DirectorSettings = field(default_factory=DirectorSettings)
    head: HeadSettings = field(default_factory=HeadSettings)
    highlights: HighlightSettings = field(default_factory=HighlightSettings)
    methods: MethodSettings = field(default_factory=MethodSettings)
    ballseg: BallSegSettings = field(default_factory=BallSegSettings)
    bsd: BsdSettings = field(default_factory=BsdSettings)
