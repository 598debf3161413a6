"""Scenes from labelled pictures."""

from basketball_vision.datasets.stills import Still
from basketball_vision.errors import InputError
from basketball_vision.media.images import read_image
from basketball_vision.training.scenes import Scene, from_corners


def still_scene(still: Still, name: str) -> Scene:
    """Return a picture with its objects of one class, and for a ball, with its second picture."""
    image, objects = still.image(), from_corners(still.boxes[name])
    others = [read_image(still.neighbour)] if still.neighbour and name == "ball" else []
    if any(other.shape != image.shape for other in others):
        raise InputError(f"{still.neighbour}: has another size than {still.path.name}")
    return Scene(
        image,
        objects[objects[:, 2:].min(axis=1) >= 2],
        # Stills of one source and size are mostly frames of one video.
        group=f"{still.source} {image.shape}",
        neighbours=[(other, (0.0, 0.0)) for other in others],
        # Roboflow's altered copies of a picture differ only after this mark.
        moment=str(still.path).partition(".rf.")[0],
    )
