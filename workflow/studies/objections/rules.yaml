# The rules of the study `objections`. Each was committed before the runs that it judges, whose
# seeds chose nothing. A claim keeps its test and its smallest size from claims.yaml.

# C10 again, for each reading of the top ring against PT. The comparison counts only if every run
# makes this many round trips in the second half of training: one for each of its ladders.
crossed:
  claim: C10
  fewest_late_round_trips: 10

# C1 and C2 under each reading, on the seeds of `readings` alone, with the intervals widened for the
# number of readings as in claims.yaml. A reading refutes a claim if it is "not replicated" there,
# and leaves it open if it is inconclusive. No seeds are added after a look at the results.
readings:
  claims: [C1, C2]

# PTEE against PT in the set-ups that `reconstruction` found. The first is the candidate whose even
# ladder is nearest to Table 1, and the second has its ladder fitted to that table. Table 2 chose
# the number of rings. The others are for comparison.
reconstructed:
  claims: [C1, C2, C7]
  trials:
    - reconstruction, even ladder
    - reconstruction, fitted ladder
    - unit weights, even ladder
    - our reading, fitted ladder

# Keeping the energies suffices for a claim, on a ladder, if the claim is replicated with them kept
# and is not so with the exact sweep.
kept_energies:
  claims: [C1, C2]
  ladders: [even, temperature]

# The paper sets Kou, Zhou & Wong's sampler aside because its floors make Gibbs sampling difficult.
# Each toy set is judged by itself, with each sampler at the rate of its best mean final likelihood.
# The test is `greater`, as in claims.yaml.
floors:
  K1:
    statement: The floors obstruct Gibbs sampling
    measured: share of the floored chains' Gibbs draws that are refused
    unit: "%"
    smallest: 10.0
  K2:
    statement: The floors cost likelihood
    measured: final log-likelihood, without floors minus with them
    unit: nats
    smallest: 0.005
  K3:
    statement: PT trains better models
    measured: final log-likelihood, PT minus Kou's sampler
    unit: nats
    smallest: 0.005
