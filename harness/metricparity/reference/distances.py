"""The surface of a mask, and exact distances to it.

All three distances are separable, so the nearest point is found one axis at a time. That takes
memory in proportion to the image, however many points the two surfaces have.
"""

from collections.abc import Sequence

import numpy as np

from metricparity.model.inputs import Array

_CHUNK = 2**20


def surface_of(mask: Array) -> Array:
    """The pixels of the mask that share a face with the background, or with the image's border."""
    inner = mask.copy()
    for axis in range(mask.ndim):
        source, target = np.moveaxis(mask, axis, 0), np.moveaxis(inner, axis, 0)
        target[1:] &= source[:-1]
        target[:-1] &= source[1:]
        target[[0, -1]] = False
    return np.asarray(mask & ~inner)


def bounding_box(mask: Array) -> tuple[slice, ...]:
    """The smallest box around a mask that is not empty."""
    axes = range(mask.ndim)
    filled = (np.flatnonzero(mask.any(tuple(set(axes) - {axis}))) for axis in axes)
    return tuple(slice(places[0], places[-1] + 1) for places in filled)


def distances_to(surface: Array, points: Array, distance: str, spacing: Sequence[float]) -> Array:
    """How far each point, a row of coordinates, is from the nearest pixel of `surface`."""
    while surface.ndim < 3:
        surface, points = surface[:, None], np.insert(points, 1, 0, axis=1)
        spacing = [spacing[0], 1.0, *spacing[1:]]
    power = 2 if distance == "euclidean" else 1
    joined = np.maximum if distance == "chessboard" else np.add

    def cost(steps: Array, axis: int) -> Array:
        return np.asarray(np.abs(steps * spacing[axis]) ** power)

    along_first = cost(_steps_along_first_axis(surface), 0)
    _, height, width = surface.shape
    nearest = np.empty(len(points))
    order = np.argsort(points[:, 1], kind="stable")
    rows, starts = np.unique(points[order, 1], return_index=True)
    for row, members in zip(rows, np.split(order, starts[1:]), strict=True):
        layers, layer_of = np.unique(points[members, 0], return_inverse=True)
        along_two = joined(along_first[layers], cost(np.arange(height) - row, 1)[:, None]).min(1)
        for start in range(0, len(members), size := max(_CHUNK // width, 1)):
            some = slice(start, start + size)
            across = cost(np.arange(width) - points[members[some], 2, None], 2)
            nearest[members[some]] = joined(along_two[layer_of[some]], across).min(axis=1)
    return np.sqrt(nearest) if power == 2 else nearest


def _steps_along_first_axis(surface: Array) -> Array:
    place = np.arange(len(surface), dtype=np.float64)[:, None, None]
    before = np.maximum.accumulate(np.where(surface, place, -np.inf))
    after = np.minimum.accumulate(np.where(surface, place, np.inf)[::-1])[::-1]
    return np.asarray(np.minimum(place - before, after - place))
