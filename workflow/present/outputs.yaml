# The outputs that suit any study. plan/catalogue.py explains the keys.

figures:
  curves:
    title: Likelihood curves
    reads: [runs, curves, datasets]
    caption: >-
      Log-likelihood of the training data, each variant at its best settings. Lines are means and
      bands are ranges over n seeds.
  differences:
    title: Differences from the baseline
    reads: [runs]
    caption: >-
      Each variant at its best settings, minus the study's baseline or else the best setting, paired
      by seed and with 95% intervals. Right is better.

tables:
  swaps:
    title: Accepted swaps
    reads: [runs, swaps]
    caption: >-
      The share of sweeps in which each pair of chains swapped, over all seeds, for each tempered
      sampler at its best settings. Chain 1 is the coldest. A blank pair was never offered a swap.
  report:
    title: Comparison of samplers
    reads: [runs, curves, swaps, datasets]
    caption: >-
      Every setting, best first by the score that the study chooses by, in nats per row. The chosen
      setting is the best grid point of its variant. The average over training runs from the first
      snapshot to the last. Intervals are 95%, over seeds, and differences are paired by seed; all but
      those of the average also count any error of AIS. The best of many settings is flattered by the
      seeds that chose it: confirm a close result on fresh seeds.
