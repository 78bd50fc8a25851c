# The claims of Ji & Zhang (2014) and the rules that judge them.
#
# The measures, tests and smallest sizes were fixed before the study was run, after a small pilot.
# These parts were amended with results in view, and so were not fixed in advance:
#
# - The seeds. The toy claims were to use the 50 of `confirm`, and each reading the 20 of
#   `readings`. The experiments `ten-chains`, `fewer-chains`, `more-readings` and `open-readings`
#   add seeds, in numbers that were fixed before each of them ran.
# - The timing. C11 and C12 take the fastest of several turns, where they were to take single ones.
# - Every comparison under `also`.
#
# A claim has parts. A part is an effect with a Student t interval over seeds (or timing repeats),
# signed so that a positive effect favours the paper. Two samplers are paired by seed. Where AIS
# gave the likelihoods, its variance is added to that over seeds, which errs on the wide side.
#
#   test        replicated                            not replicated
#   greater     low > 0 and effect >= smallest        high < smallest
#   equivalent  interval within +-smallest of target  interval wholly outside that range
#
# Anything else is inconclusive, as is a part with fewer than `fewest_seeds` seeds.
#
# A claim is replicated when `needs` of its parts are (all, unless stated), and not replicated when
# so many parts are not that the rest could not suffice.
#
# With `check_readings`, "not replicated" stands only if the comparison was repeated under the other
# readings of the paper and none of them replicates it; otherwise the claim is inconclusive. Those
# intervals are widened by Bonferroni's rule, as one of many readings would win by chance.
#
# Toy claims use the seeds that played no part in choosing the settings, since the best point of a
# grid is flattered by the seeds that chose it.
# A reading that was run again on more seeds is judged on those alone.
#
# Each entry under `also` applies the same test to another measure or to other parts. It is shown
# beside the verdict, and does not change it.

level: 0.95
fewest_seeds: 3
fresh: &fresh {experiments: [confirm, ten-chains, fewer-chains], dataset: toy-0.001}

claims:
  C1:
    statement: PTEE learns sooner than PT
    measured: log-likelihood averaged over training, PTEE10 minus PT10, toy set with p = 0.001
    measure: mean_log_likelihood
    unit: nats
    test: greater
    smallest: 0.02  # the data 2% more probable, on average over training
    check_readings: true
    parts:
      - {<<: *fresh, of: PTEE10, against: PT10}

  C2:
    statement: PTEE ends with a higher likelihood than PT
    measured: final log-likelihood, PTEE10 minus PT10, toy set with p = 0.001
    measure: log_likelihood
    unit: nats
    test: greater
    smallest: 0.005  # small, because PT is known to end close to the best attainable value
    check_readings: true
    parts:
      - {<<: *fresh, of: PTEE10, against: PT10}

  C3:
    statement: CD and PCD collapse as training goes on
    measured: >-
      fall from a run's highest log-likelihood to its last, less the same fall for PT10, at the
      learning rate chosen for PT10, toy set with p = 0.001
    # The paper does not give its learning rate. The one with the best final score could hide a
    # collapse by being too small to learn, so the rate at which tempering does best is used. These
    # runs chose nothing, so the grid's seeds count too. PT10's fall takes out that due to noise.
    measure: fall_from_peak
    case: at PT's learning rate
    also: [{case: at each one's own best rate, measure: fall_at_own_rate}]
    unit: nats
    test: greater
    smallest: 1.0
    parts:
      - {experiments: [confirm, toy-0.001], dataset: toy-0.001, of: CD10, against: PT10}
      - {experiments: [confirm, toy-0.001], dataset: toy-0.001, of: PCD10, against: PT10}

  C4:
    statement: Ten chains beat five and seven
    measured: final log-likelihood, 10 chains minus 5 or 7, for PT and PTEE, toy set with p = 0.001
    measure: log_likelihood
    unit: nats
    test: greater
    smallest: 0.005
    parts:
      - {<<: *fresh, of: PT10, against: PT5}
      - {<<: *fresh, of: PT10, against: PT7}
      - {<<: *fresh, of: PTEE10, against: PTEE5}
      - {<<: *fresh, of: PTEE10, against: PTEE7}

  C5:
    statement: PTEE with five chains is about as good as with ten
    measured: final log-likelihood, PTEE5 minus PTEE10, toy set with p = 0.001
    measure: log_likelihood
    case: at the end of training
    also:
      - {case: averaged over training, measure: mean_log_likelihood}
      - {case: for PT as a control, parts: [{<<: *fresh, of: PT5, against: PT10}]}
    unit: nats
    test: equivalent
    target: 0.0
    smallest: 0.05  # generous: the paper judges by eye, from curves that rise by several nats
    parts:
      - {<<: *fresh, of: PTEE5, against: PTEE10}

  C6:
    statement: PTEE's swap partners are closer in energy
    measured: reduction of the mean energy difference of the pairs offered a swap, PTEE10 against PT10
    measure: energy_difference_reduction
    unit: "%"
    test: greater
    smallest: 10.0
    parts:
      - {<<: *fresh, of: PTEE10, against: PT10}

  C7:
    statement: Almost every chain has a higher swap probability under PTEE
    measured: mean probability of the swaps offered to a chain, PTEE10 minus PT10, in 8 of 10 chains
    measure: swap_probability
    unit: points
    test: greater
    smallest: 1.0  # percentage points
    needs: 8
    parts:
      - {<<: *fresh, of: PTEE10, against: PT10, chain: 1}
      - {<<: *fresh, of: PTEE10, against: PT10, chain: 2}
      - {<<: *fresh, of: PTEE10, against: PT10, chain: 3}
      - {<<: *fresh, of: PTEE10, against: PT10, chain: 4}
      - {<<: *fresh, of: PTEE10, against: PT10, chain: 5}
      - {<<: *fresh, of: PTEE10, against: PT10, chain: 6}
      - {<<: *fresh, of: PTEE10, against: PT10, chain: 7}
      - {<<: *fresh, of: PTEE10, against: PT10, chain: 8}
      - {<<: *fresh, of: PTEE10, against: PT10, chain: 9}
      - {<<: *fresh, of: PTEE10, against: PT10, chain: 10}

  C8:
    statement: PTEE also swaps distant chains
    measured: share of PTEE10's accepted swaps that are between chains that are not neighbours
    measure: distant_swaps
    unit: "%"
    test: greater
    smallest: 1.0
    parts:
      - {<<: *fresh, of: PTEE10}

  C9:
    statement: PTEE is still the best on noisier data
    measured: final log-likelihood, PTEE10 minus each other sampler, toy set with p = 0.1
    measure: log_likelihood
    unit: nats
    test: greater
    smallest: 0.005
    parts:
      - {experiments: [confirm], dataset: toy-0.1, of: PTEE10, against: PT10}
      - {experiments: [confirm], dataset: toy-0.1, of: PTEE10, against: PCD10}
      - {experiments: [confirm], dataset: toy-0.1, of: PTEE10, against: CD10}

  C10:
    statement: PTEE beats PT on MNIST
    measured: final log-likelihood of the training images by AIS, PTEE10 minus PT10
    measure: log_likelihood
    unit: nats
    test: greater
    smallest: 1.0  # about the least by which published MNIST models are told apart
    parts:
      - {experiments: [mnist], dataset: mnist, of: PTEE10, against: PT10}

  C11:
    statement: PTEE is a little cheaper than PT
    measured: processor time saved on an update, PTEE10 against PT10, at the toy and MNIST sizes
    measure: time_saved
    unit: "%"
    test: greater
    smallest: 0.1  # the paper's own saving on MNIST is 0.15%
    parts:
      - {dataset: toy-0.001, of: PTEE10, against: PT10}
      - {dataset: mnist, of: PTEE10, against: PT10}

  C12:
    statement: Cost is linear in visible units, hidden units and chains
    measured: slope of log time against log size for PTEE, over the three largest sizes timed
    measure: cost_exponent  # the claim is asymptotic, and fixed costs flatten the small sizes
    unit: ""
    test: equivalent
    target: 1.0
    smallest: 0.25
    parts:
      - {series: visible, of: PTEE}
      - {series: hidden, of: PTEE}
      - {series: chains, of: PTEE}
