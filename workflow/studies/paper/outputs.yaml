figures:
  fig1:
    title: "Figure 1: An equi-energy move"
    reads: [landscape]
    caption: >-
      The lowest joint energy of each image on a path that flips one pixel at a time through the four
      modes of a trained toy model. Gibbs sampling must climb the barriers between modes. A swap
      between two chains whose states share an energy ring need not. The rings here divide the path's
      range of energy; in training they divide the chains' range at each sweep.
  fig2:
    title: "Figure 2: The toy data"
    reads: [examples]
    experiments: [toy-0.001, toy-0.1]
    caption: >-
      Images from the two toy sets. Each is one of four 4 × 4 modes with some pixels flipped at
      random. White is on.
  fig3:
    title: "Figure 3: Four samplers on the toy set"
    reads: [runs, curves, datasets]
    experiments: [toy-0.001]
    caption: >-
      Exact log-likelihood of the training data with p = 0.001, each sampler at its best grid point.
      Lines are means and bands are ranges over n seeds. Dashed lines, where present, show CD and PCD
      at the learning rate chosen for PT.
  fig4:
    title: "Figure 4: Five chains against ten"
    reads: [runs, curves, datasets]
    experiments: [toy-0.001]
    caption: >-
      Exact log-likelihood of the training data with p = 0.001 under PT with ten chains and PTEE with
      ten and five. Lines are means and bands are ranges over n seeds.
  fig5:
    title: "Figure 5: The chains' energies at one update"
    reads: [runs, energies]
    experiments: [toy-0.001]
    caption: >-
      Joint energies just before the swaps, halfway through the first seed's training. Lines join the
      chains that are offered a swap: all neighbours under PT, and neighbours within a ring under
      PTEE. A hollow marker is a chain alone in its ring, which is offered none.
  fig6:
    title: "Figure 6: Swap probability of each chain"
    reads: [runs, swaps]
    experiments: [toy-0.001]
    caption: >-
      (a) The mean acceptance probability of the swaps offered to each chain.
      (b) The swaps that each chain makes, which also depends on how many it is offered. Lines are
      means and bands are ranges over n seeds.
  fig7:
    title: "Figure 7: Four samplers on the noisier toy set"
    reads: [runs, curves, datasets]
    experiments: [toy-0.1]
    caption: >-
      Exact log-likelihood of the training data with p = 0.1, each sampler at its best grid point.
      Lines are means and bands are ranges over n seeds. Dashed lines, where present, show CD and PCD
      at the learning rate chosen for PT.
  fig8:
    title: "Figure 8: PT and PTEE on MNIST"
    reads: [runs, curves]
    experiments: [mnist]
    caption: >-
      Log-likelihood by annealed importance sampling, of the training images and of the test images.
      Lines are means and bands are ranges over n seeds.
  grid:
    title: Every grid point
    reads: [runs, datasets]
    experiments: [toy-0.001, toy-0.1]
    caption: >-
      How far each setting ends below the generating distribution; up is better. Markers are means
      and bars are ranges over seeds. A filled marker is the best setting of its sampler and size.
  forest:
    title: PTEE against PT under each reading and variant
    reads: [runs, swaps]
    experiments: [readings, more-readings, open-readings]
    caption: >-
      (a, b) The difference in log-likelihood on the toy set with p = 0.001, with 95% intervals. Right
      of zero favours PTEE, and the verdicts allow for the number of set-ups. (c) The summed distance
      of our swap counts from the paper's, as a share of the paper's total.
  round_trips:
    title: Round trips
    reads: [runs, curves, swaps]
    experiments: [confirm, readings, more-readings, open-readings, mnist]
    caption: >-
      (a) Journeys of a state from the hottest chain to the coldest and back, with p = 0.001. (b) For
      each reading (filled) and variant (hollow), PTEE's round trips relative to PT's against its gain
      in likelihood, with 95% intervals. (c, d) Accepted swaps that cross each step of the ladder, over
      all of training. A round trip must cross every step twice. Lines are means and bands are ranges
      over seeds.
  headline:
    title: The replication in one picture
    reads: [runs, curves, datasets]
    experiments: [confirm, mnist]
    caption: >-
      PT and PTEE with ten chains. On the main toy set, which flips each pixel with probability 0.001: (a) how far
      the log-likelihood is below that of the distribution that made the data, and (b) round trips. (c) The
      log-likelihood of the MNIST training images. Up is better. Lines are means and bands are ranges over seeds.

tables:
  table1:
    title: "Table 1: Accepted swaps under PT"
    reads: [runs, swaps]
    experiments: [toy-0.001]
    caption: >-
      Accepted swaps in 300,000 sweeps of PT10 on the toy set with p = 0.001, and their share of those
      offered. Ours are means over seeds. Chain 1 is the coldest.
  table2:
    title: "Table 2: Accepted swaps under PTEE"
    reads: [runs, swaps]
    experiments: [toy-0.001]
    caption: >-
      Accepted swaps of each pair of chains in 300,000 sweeps of PTEE10 on the toy set with p = 0.001.
      Ours are means over seeds. Chain 1 is the coldest.
  table3:
    title: "Table 3: Time of each sampler"
    reads: [timing]
    caption: >-
      Processor time on one core: the median and range of the repeats. A repeat is a fresh process in
      which the samplers take turns, and each one's fastest turn counts. The paper's two rows
      have different units, which we infer from their sizes: one training image for the toy set and
      one epoch of 10,000 images for MNIST. The machines differ, so compare the ratios.
  claims:
    title: Verdicts on the paper's claims
    reads: [runs, curves, swaps, timing]
    experiments: &judged
      [toy-0.001, confirm, ten-chains, fewer-chains, readings, more-readings, open-readings, mnist]
    caption: >-
      Each verdict follows from a rule in claims.yaml. A compound claim shows the part that
      decides it, and n counts seeds or timing repeats. Where an effect must be at least some size, a
      positive one favours the paper.
  swap_mismatch:
    title: Our swap counts against Tables 1 and 2
    reads: [runs, swaps]
    experiments: [toy-0.001]
    caption: >-
      A mismatch is the summed distance of our mean swap counts from the paper's, as a share of the
      paper's total. A table counts as replicated if that is no more than the mismatch between two of
      our own seeds. This rule was chosen after the fact.
  readings:
    title: Every reading and variant
    reads: [runs, swaps]
    experiments: [readings, more-readings, open-readings]
    caption: >-
      PTEE10 against PT10 on the toy set with p = 0.001. The paper's text allows a reading, and a
      variant goes against it. Intervals are 95% for one set-up, and the verdicts use wider ones that
      allow for the number of set-ups.
  stability:
    title: The verdicts on separate parts of the evidence
    reads: [runs, curves, swaps, timing]
    experiments: *judged
    caption: >-
      Each toy claim is judged on the even and on the odd seeds alone. Each claim about time is
      judged on the first, second and last third of the processes, as three studies in a row.
  log_z:
    title: The log Z of the MNIST models, checked
    reads: [runs, log_z_check]
    experiments: [mnist]
    caption: >-
      The paper's AIS starts from independent units. The check also searches for modes from the
      training rows. The paper's method has missed a part of the model if it is lower by over three
      standard errors. A star marks a warning.
