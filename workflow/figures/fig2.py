"""Figure 2: images from the toy sets."""

import numpy as np
from matplotlib.figure import Figure

from workflow.figures import style
from workflow.report.results import NOISY_TOY, TOY, Results, require

SHOWN = 16
TITLES = {TOY: "Each pixel flipped with p = 0.001", NOISY_TOY: "Each pixel flipped with p = 0.1"}


def draw(results: Results) -> Figure:
    examples = require(results.examples[results.examples["dataset"].isin(TITLES)])
    datasets = examples.groupby("dataset")
    figure, grid = style.panels(len(datasets), SHOWN, 0.3 + 0.7 * len(datasets), squeeze=False)
    for row, (dataset, images) in zip(grid, datasets, strict=True):
        for axes in row:
            axes.set(xticks=[], yticks=[], visible=False)
        for axes, pixels in zip(row, images["pixels"], strict=False):
            image = np.array([int(pixel) for pixel in pixels.removeprefix("b")]).reshape(4, 4)
            axes.imshow(image, cmap="gray", vmin=0, vmax=1, interpolation="none")
            axes.set_visible(True)
            axes.spines[:].set(visible=True, color="#999999")
        row[0].set_title(TITLES[dataset])
    return figure
