# A row for each table, split of its rows and model. docs/benchmarks.md explains the measures.
dataset: text
seed: integer
model: text
number_error: number
word_accuracy: number
# These are of the samples of `auto`.
correlation_error: number
copies: number
held_out_copies: number
