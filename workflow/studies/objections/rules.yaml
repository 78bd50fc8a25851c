# The rules of the study `objections`. Each was fixed before the runs that it judges, but after a
# small pilot on other seeds. A claim keeps its test and its smallest size from claims.yaml.

# C10 again, by exact likelihoods, on each ladder. A ladder is crossed if every run makes this many
# round trips in the second half of training: one for each row of its batch.
exact_mnist:
  claim: C10
  fewest_late_round_trips: 10

# C1 and C2 on each set and ladder where, on the seeds of the tuning, PT at its best rate ends this
# many nats below training with exact samples. The intervals are widened for the number of such
# cases, as for the readings. No seeds are added after a look at the results.
bad_ladders:
  claims: [C1, C2]
  smallest_shortfall: 0.3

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
