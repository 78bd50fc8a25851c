"""A colour for each variant of any study, the same in all its pictures."""

import matplotlib as mpl
import pandas as pd

from workflow.present import style
from workflow.present.settings import by_setting, variant_of

# The rest of Okabe and Ito's colours, then Tol's muted ones.
SPARE = ("#E69F00", "#882255", "#56B4E9", "#000000", "#999933", "#332288", "#AA4499", "#44AA99")


def colours(runs: pd.DataFrame) -> dict[tuple[str, ...], str]:
    """A colour for each key of `variant_of`. A built-in sampler's first variant has its colour."""
    samplers = {variant_of(setting): setting["sampler"].iloc[0] for setting in by_setting(runs)}
    found: dict[tuple[str, ...], str] = {}
    for variant in sorted(samplers, key=lambda variant: any(variant[1:])):  # the plain ones first
        usual = style.COLOURS.get(samplers[variant])
        if usual and usual not in found.values():
            found[variant] = usual
    rest = [variant for variant in samplers if variant not in found]
    spare = [colour for colour in SPARE if colour not in found.values()]
    if len(rest) > len(spare):  # too many to keep apart for every eye; at least no two are equal
        hues = [(at / len(rest), 0.85, 0.55 + 0.3 * (at % 2)) for at in range(len(rest))]
        spare = [mpl.colors.to_hex(tuple(mpl.colors.hsv_to_rgb(hue))) for hue in hues]
    return found | dict(zip(rest, spare, strict=False))
