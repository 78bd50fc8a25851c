# A row for each candidate set-up (JSON), ladder and number of rings; one ring is PT.
settings: text
ladder: text
betas: text
rings: integer
seeds: text
# The mean accepted swaps of each pair of chains, coldest first: 0-1, 0-2, ... 1-2, ...
accepted: text
