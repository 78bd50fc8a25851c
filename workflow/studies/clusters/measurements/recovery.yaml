# A row for each model of a clustered set, judged by enumeration. Shortfalls are the generator's
# mean log-likelihood less the model's, and `gain` is over independent units on the training rows.
run: text
clusters: integer
generator_test_log_likelihood: number
shortfall: number
test_shortfall: number
gain: number
# A share for each cluster, and the total variation between the two lists.
generator_shares: text
model_shares: text
share_error: number
# Distances from the exact log Z.
ais_steps: integer
ais_error: number
ais_low_error: number
ais_high_error: number
ais_warnings: integer
# The largest difference between `sample`'s rows and the model, in a cluster's share or a column's mean.
samples: integer
sample_error: number
sample_warnings: integer
