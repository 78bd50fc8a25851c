# A row for each sampler and model: a tiny one drawn from `seed`, by its transition matrix, or a
# trained one, by so many steps' samples. The distance is the total variation of the visible
# layer from its enumerated distribution.
method: text
sampler: text
seed: integer
steps: integer
distance: number
