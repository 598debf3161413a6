"""Batches of random crops with their labels, cut on the training device."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from basketball_vision.training.atlas import Atlas
from basketball_vision.training.dice import Dice, draw
from basketball_vision.training.scenes import Scene, chances

NOTHING, OBJECT, UNSURE = 0.0, 1.0, 2.0
_MOST_MARKS = 32
_NEIGHBOURS = 2

Size = tuple[int, int]
"""Width and height."""


@dataclass
class Views:
    """Crops, as batch x BGR x height x width floats from 0 to 255."""

    now: Tensor
    before: Tensor
    """The same place in a neighbouring frame. For a still it equals `now`."""
    marks: Tensor
    """Batch x marks x (x, y, width, height, kind). The kind is NOTHING, OBJECT or UNSURE."""
    scenes: Tensor
    to_scene: Tensor
    """Batch x 2 x 3 matrices that map a crop's pixels to its scene's."""
    inside: Tensor
    """Batch x 1 x height x width: where a crop shows its own scene."""
    is_still: Tensor

    def __getitem__(self, samples: slice) -> "Views":
        """Return some of the samples, sharing their memory."""
        return Views(*(getattr(self, each.name)[samples] for each in dataclasses.fields(self)))

    def places(self, marks: Tensor) -> Tensor:
        """Turn batch x n x (x, y, width) in the crops into rows of scene, x, y and width."""
        linear, offset = self.to_scene[..., :2], self.to_scene[:, None, :, 2]
        points = marks[..., :2] @ linear.mT + offset
        widths = marks[..., 2:3] * linear[:, None, 0].norm(dim=2, keepdim=True)
        return torch.cat([self.scenes.view(-1, 1, 1).expand_as(widths), points, widths], 2)


def pixel_centres(images: Tensor) -> Tensor:
    """Return the 1 x XY x height x width centres of the pixels of `images`."""
    down, across = (torch.arange(side, device=images.device) + 0.5 for side in images.shape[-2:])
    return torch.stack(torch.meshgrid(across, down, indexing="xy"))[None]


class Deck:
    """Scenes to draw from. A place is a row of scene, x, y and width."""

    def __init__(self, scenes: Sequence[Scene], device: torch.device) -> None:
        """Copy the scenes to `device`."""
        images = {
            id(image): image
            for scene in scenes
            for image in (scene.image, *(image for image, _ in scene.neighbours))
        }
        numbers = {key: number for number, key in enumerate(images)}
        most = min(max(len(s.objects) + len(s.unsure) for s in scenes), _MOST_MARKS)
        marks = np.zeros((len(scenes), most + 1, 5), np.float32)
        neighbours = np.zeros((len(scenes), _NEIGHBOURS, 3), np.float32)
        for index, scene in enumerate(scenes):
            rows = [(*box, OBJECT) for box in scene.objects] + [(*b, UNSURE) for b in scene.unsure]
            # The first row is kept free for a pasted object.
            marks[index, 1 : 1 + min(len(rows), most)] = np.reshape(rows[:most], (-1, 5))
            others = [(numbers[id(image)], *shift) for image, shift in scene.neighbours]
            neighbours[index] = ((others or [(numbers[id(scene.image)], 0, 0)]) * 2)[:_NEIGHBOURS]
        self.device = device
        self.atlas = Atlas(list(images.values()), device)
        self.pictures = torch.tensor([numbers[id(scene.image)] for scene in scenes], device=device)
        self.is_still = torch.tensor([scene.is_still for scene in scenes], device=device)
        self.has_motion = torch.tensor([bool(scene.neighbours) for scene in scenes], device=device)
        self.marks, self._neighbours, self.chances = (
            torch.from_numpy(each).to(device) for each in (marks, neighbours, chances(scenes))
        )
        owners, rows_of = (self.marks[..., 4] == OBJECT).nonzero().T
        self.object_boxes = self.marks[owners, rows_of, :4]
        self.object_places = torch.cat([owners[:, None], self.object_boxes[:, :3]], 1)
        # An object that fills its picture is a product photograph, and shows no court.
        fills = self.object_boxes[:, 2] > 0.45 * self.atlas.sizes[self.pictures[owners]].amin(1)
        crowd = torch.bincount(owners)[owners].sqrt()
        self.object_chances = self.chances[owners] / crowd * torch.where(fills, 0.3, 1)

    def objects(self, count: int) -> Tensor:
        """Draw places that hold an object."""
        return self.object_places[draw(self.object_chances, count)]

    def anywhere(self, count: int, width: float) -> Tensor:
        """Draw random places, about `width` wide."""
        sizes = self.atlas.sizes[self.pictures]
        scenes = draw(self.chances * sizes.amin(1).clamp(max=640) ** 2, count)
        dice = Dice.like(scenes)
        points = sizes[scenes] * dice.uniform(0.05, 0.95, (2,))
        return torch.cat([scenes[:, None], points, width * dice.log_uniform(0.7, 2.5, (1,))], 1)

    def look(
        self, places: Tensor, widths: Tensor, at: Tensor, size: Size, tilt: float, motion: bool
    ) -> Views:
        """Show each place `widths` wide `at` a point, mirrored, stretched and turned by `tilt`.

        Without `motion`, no neighbouring frame is cut.
        """
        dice, scenes = Dice.like(places), places[:, 0].long()
        scales = widths / places[:, 3]
        angle, stretch = dice.normal(tilt, ()), dice.normal(0.06, ()).exp()
        across = torch.where(dice.chance(0.5, ()), 1, -1) * stretch / scales
        down = 1 / (stretch * scales)
        cos, sin = angle.cos(), angle.sin()
        linear = torch.stack([across * cos, -across * sin, down * sin, down * cos], 1).view(
            -1, 2, 2
        )
        offset = places[:, 1:3, None] - linear @ at[..., None]
        grid = pixel_centres(places.new_empty(0, size[1], size[0]))
        columns = linear[..., None, None]
        points = columns[:, :, 0] * grid[:, :1] + columns[:, :, 1] * grid[:, 1:] + offset[..., None]
        pictures = self.pictures[scenes]
        now = before = self.atlas.sample(pictures, points, scales)
        if motion:
            # The nearest frame mostly; one further away is what a slower camera would give.
            other = self._neighbours[scenes, dice.chance(0.3, ()).long()]
            before = self.atlas.sample(
                other[:, 0].long(), points - other[:, 1:, None, None], scales
            )
        marks = self.marks[scenes]
        inverse = torch.stack([cos / across, sin / down, -sin / across, cos / down], 1)
        marks[..., :2] = (marks[..., :2] - offset.mT) @ inverse.view(-1, 2, 2).mT
        marks[..., 2:4] /= torch.stack([across.abs(), down], 1)[:, None]
        limits = self.atlas.sizes[pictures][..., None, None]
        inside = ((points >= 0) & (points < limits)).all(1, keepdim=True)
        return Views(
            now,
            before,
            marks,
            scenes,
            torch.cat([linear, offset], 2),
            inside,
            self.is_still[scenes],
        )


def shown_widths(places: Tensor, low: float, high: float) -> Tensor:
    """Draw how wide to show each place: within the limits, and not hugely enlarged or shrunk."""
    most = (2.5 * places[:, 3]).clamp(low, high)
    least = (places[:, 3] / 12).clamp(min=low).minimum(most)
    return least * (most / least) ** Dice.like(places).uniform(0, 1, ())


def filled(views: Views) -> Views:
    """Show the next crop wherever one reaches beyond its picture, so that no pixel is wasted.

    Some keep their smeared edge pixels, which is what a window at a frame's edge looks like.
    """
    inside = views.inside | Dice.like(views.now).chance(0.25)
    others = views.marks.roll(1, 0)
    height, width = inside.shape[-2:]
    rows = torch.arange(len(inside), device=inside.device)[:, None]
    hidden = torch.stack(
        [
            inside[
                rows,
                0,
                (others[..., 1] + dy * others[..., 3]).long().clamp(0, height - 1),
                (others[..., 0] + dx * others[..., 2]).long().clamp(0, width - 1),
            ]
            for dx in (-0.4, 0.4)
            for dy in (-0.4, 0.4)
        ]
    )
    partly = hidden.any(0) & (others[..., 4] > NOTHING)
    others[..., 4] = torch.where(partly, UNSURE, others[..., 4]) * ~hidden.all(0)
    now, before = (torch.where(inside, each, each.roll(1, 0)) for each in (views.now, views.before))
    marks = torch.cat([views.marks, others], 1)
    return dataclasses.replace(views, now=now, before=before, marks=marks)
