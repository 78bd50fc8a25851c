"""Figure 2: images from the toy sets."""

import numpy as np
from matplotlib.figure import Figure

from workflow.present import style
from workflow.present.numbers import source
from workflow.results.summaries import Results, require
from workflow.studies.paper import NOISY_TOY, TOY

SHOWN = 16
TITLES = {TOY: "Each pixel flipped with p = 0.001", NOISY_TOY: "Each pixel flipped with p = 0.1"}


def draw(results: Results) -> Figure:
    examples = require(results.examples[results.examples["dataset"].isin(TITLES)])
    datasets = examples.groupby("dataset")
    figure = Figure(figsize=(style.WIDTH, 0.25 + 0.65 * len(datasets)))
    rows = figure.subfigures(len(datasets), 1, squeeze=False)[:, 0]
    for row, (dataset, images) in zip(rows, datasets, strict=True):
        row.suptitle(TITLES[dataset], x=0.005, ha="left", fontsize=8.5)
        for place, pixels in enumerate(images["pixels"][:SHOWN], start=1):
            image = np.array([int(pixel) for pixel in pixels.removeprefix("b")]).reshape(4, 4)
            axes = row.add_subplot(1, SHOWN, place, xticks=[], yticks=[])
            axes.imshow(
                image,
                cmap="gray",
                vmin=0,
                vmax=1,
                interpolation="none",
                gid=source(f"{dataset}, image {place}"),
            )
            axes.spines[:].set(visible=True, color="#999999")
    return figure
