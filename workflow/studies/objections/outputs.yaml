figures:
  objections_swaps:
    title: Our swap counts against the paper's
    reads: [reconstruction, trials]
    caption: >-
      (a, b) Means over fresh seeds, with chains numbered as each set-up supposes the authors did.
      (c) The exploratory search: a dot is one candidate, from a few runs, at its best number of
      rings. A mismatch is the summed distance of the counts, as a share of the paper's total.
  objections_sweep:
    title: A sweep that keeps its starting energies
    reads: [trials, sampler_bias]
    caption: >-
      (a) Final likelihoods on the toy set with p = 0.001, and (b) their differences, with 95%
      intervals. (c) Where the coldest of four chains settles, by the exact transition matrix; a dot
      is one random model of 2 × 2 units.

tables:
  objections_set_ups:
    title: Verdicts in the reconstructed set-ups
    reads: [trials]
    caption: >-
      Mismatch with the paper's tables, and PTEE10 minus PT10 with 95% intervals, on fresh seeds. In
      brackets after a mismatch is the median one of a single run with our own mean.
  objections_candidates:
    title: Candidates for the authors' set-up
    reads: [reconstruction]
    caption: >-
      Exploratory, and from a few runs each. Ladders are fitted to Table 1 alone. Table 2 is
      predicted at each of the paper's ring counts, and the best is shown.
  objections_kept_energies:
    title: Verdicts when a sweep keeps its energies
    reads: [trials]
    caption: >-
      PTEE10 with 5 rings minus PT10 on the toy set with p = 0.001, with 95% intervals.
  objections_bias:
    title: The bias of each sampler
    reads: [sampler_bias]
    caption: >-
      Total variation between the coldest chain's visible states and the model's enumerated
      distribution: the median, and the range over models or seeds. Samples carry noise, which the
      rows of exact PT and PTEE show.
  objections_exact_mnist:
    title: Verdicts on MNIST with exact likelihoods
    reads: [runs, curves]
    experiments: [exact-mnist]
    caption: >-
      Mean log-likelihood of the training images in nats, and PTEE10 minus PT10 with its 95%
      interval. Late round trips are those of the second half of training, from the fewest of any run
      to the most.
  objections_bad_ladders:
    title: Verdicts on few and badly spaced chains
    reads: [runs]
    experiments: [bad-ladders-tuning, bad-ladders]
    caption: >-
      PT's shortfall from training with exact samples, and PTEE minus PT with 95% intervals, in nats.
      The verdicts use wider intervals, which allow for the number of cases.
  objections_floors:
    title: Verdicts on Kou, Zhou and Wong's sampler
    reads: [trials]
    caption: >-
      Ten chains at β = 1, 1/2, … 1/10. The verdicts take each sampler at its better learning rate.
  objections_baragatti:
    title: Baragatti's move against PT
    reads: [runs]
    experiments: [baragatti]
    caption: >-
      Differences from PT10 in nats, paired by seed and with 95% intervals, and mean round trips. Each
      sampler has the learning rate that did best on two other seeds.
