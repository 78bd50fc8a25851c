"""Rows of bits as one picture."""

import math

import numpy as np
from PIL import Image

MAX_PICTURE_CELLS = 20_000_000
_GUTTER = 128  # grey, between images of black and white
_LEAST_SIDE = 400  # pixels; smaller pictures are enlarged


def draw(rows: np.ndarray, row_shape: tuple[int, ...]) -> Image.Image:
    """A grid of images if the rows are images, or else one line of pixels for each row."""
    images = _as_images(rows * np.uint8(255), row_shape)
    count, height, width, channels = images.shape
    across = math.ceil(math.sqrt(count))
    down = math.ceil(count / across)
    grid = np.full((down * (height + 1) + 1, across * (width + 1) + 1, channels), _GUTTER, np.uint8)
    for index, image in enumerate(images):
        top, left = index // across * (height + 1) + 1, index % across * (width + 1) + 1
        grid[top : top + height, left : left + width] = image
    zoom = max(1, _LEAST_SIDE // max(grid.shape[:2]))
    grid = grid.repeat(zoom, axis=0).repeat(zoom, axis=1)
    return Image.fromarray(grid if channels == 3 else grid[..., 0])


def _as_images(rows: np.ndarray, row_shape: tuple[int, ...]) -> np.ndarray:
    """The rows as an array of shape (image, height, width, channel)."""
    count, units = rows.shape
    shape = tuple(size for size in row_shape if size > 1)
    if len(shape) == 2:
        return rows.reshape(count, *shape, 1)
    if len(shape) == 3 and shape[2] == 3:
        return rows.reshape(count, *shape)
    if len(shape) == 3 and shape[0] == 3:
        return np.moveaxis(rows.reshape(count, *shape), 1, 3)
    if (side := math.isqrt(units)) ** 2 == units:
        return rows.reshape(count, side, side, 1)
    return rows.reshape(1, count, units, 1)
