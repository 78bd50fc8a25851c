"""Rows of units as pictures."""

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image

MAX_PICTURE_CELLS = 20_000_000
_GUTTER = 128  # grey, between images of black and white
_LEAST_SIDE = 400  # pixels; smaller pictures are enlarged


def draw(rows: np.ndarray, row_shape: Sequence[int]) -> Image.Image:
    """Draw rows of bits as a grid of images, or else with one line of pixels for each row."""
    pixels, shape = rows * np.uint8(255), likely_shape(rows.shape[1], row_shape)
    images = as_images(pixels, shape) if shape else pixels[None, :, :, None]
    picture = grid(images, math.ceil(math.sqrt(len(images))), _GUTTER)
    zoom = max(1, _LEAST_SIDE // max(picture.shape[:2]))
    picture = picture.repeat(zoom, axis=0).repeat(zoom, axis=1)
    return Image.fromarray(picture if picture.shape[2] == 3 else picture[..., 0])


def image_shape(sizes: Sequence[int]) -> tuple[int, ...] | None:
    """Return (height, width), perhaps with three channels first or last, or None if no image."""
    shape = tuple(size for size in sizes if size > 1)
    return shape if len(shape) == 2 or (len(shape) == 3 and 3 in shape[::2]) else None


def likely_shape(units: int, row_shape: Sequence[int]) -> tuple[int, ...] | None:
    """Return the `image_shape` of the data's rows, or else a square that the units fill."""
    for sizes in row_shape, [math.isqrt(units)] * 2:
        if math.prod(sizes) == units and (shape := image_shape(sizes)):
            return shape
    return None


def as_images(rows: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Return rows of this `image_shape` as an array of (image, height, width, channel)."""
    images = rows.reshape(len(rows), *shape)
    if len(shape) == 2:
        return images[..., None]
    return images if shape[2] == 3 else np.moveaxis(images, 1, 3)


def grid(images: np.ndarray, across: int, gutter: float) -> np.ndarray:
    """Lay images out in rows of `across`, with lines of the value `gutter` around them."""
    count, height, width, channels = images.shape
    size = math.ceil(count / across) * (height + 1) + 1, across * (width + 1) + 1, channels
    out = np.full(size, gutter, images.dtype)
    for index, image in enumerate(images):
        top, left = index // across * (height + 1) + 1, index % across * (width + 1) + 1
        out[top : top + height, left : left + width] = image
    return out
