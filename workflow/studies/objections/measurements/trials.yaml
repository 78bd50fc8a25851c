# A row for each run of the toy trainer. Its settings (JSON) and seed give its digest again.
trial: text
dataset: text
sampler: text
seed: integer
log_likelihood: number
mean_log_likelihood: number
seconds: number
# Of tempering: the accepted swaps of each pair (0-1, 0-2, ... 1-2, ...), and each chain's mean
# probability at an offer. Chain 0 is the coldest.
accepted: text
swap_probability: text
# Of Kou, Zhou & Wong's sampler: shares.
draws_accepted: number
jumps_accepted: number
settings: text
digest: text
