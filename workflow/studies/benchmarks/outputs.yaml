
tables:
  benchmarks_scores:
    title: Test likelihoods on public data
    reads: [runs, baselines, datasets]
    caption: >-
      Mean log-likelihood of the test rows in nats; higher is better. One number is exact. Two are
      by AIS, which errs high, and by reverse AIS, which errs low. A star marks a warning from either,
      for any seed. For auto they are of the seed whose lower estimate is the median, and the range is
      that of the lower estimates.
  benchmarks_in_print:
    title: Our likelihoods beside published ones
    reads: [runs, baselines, datasets]
    caption: >-
      Mean log-likelihood of the test rows in nats. Ours is the lower of our two estimates, as the
      median and the range of the seeds. A star marks a warning from either estimate for any seed, and
      we then claim no lead.
  benchmarks_imputation:
    title: Filling in hidden cells
    reads: [imputation]
    caption: >-
      The share of hidden test cells that each model got right, with a fifth of the cells hidden.
  benchmarks_mixed_tables:
    title: Tables of numbers and words
    reads: [mixed_tables]
    caption: >-
      Means over five random splits, with a fifth of the test rows' cells hidden. The error of a column
      of numbers is its root mean square error in standard deviations. The worst correlation is the
      largest difference in a rank correlation between samples and training rows, beyond two standard
      errors, in any split. A copy is a row that equals a training row.
  benchmarks_recipes:
    title: What auto chose
    reads: [runs, baselines, datasets]
    caption: >-
      For the seed with the median score. The rate and the penalty are those of the last round that
      was kept, and the updates are those of all rounds.
      Seconds are of one core, without the check at the end.
  benchmarks_optimizers:
    title: Optimisers on static MNIST
    reads: [runs]
    caption: >-
      Each at the rate that validated best. Test likelihoods in nats, by AIS and by reverse AIS.
  genomes_shares:
    title: Populations of real genomes
    reads: [runs, populations]
    experiments: [shares]
    caption: >-
      The total variation between the model's and the data's shares of the data's k-means clusters.
