# A row for each model: its shares of the data's k-means clusters, and their total variation.
run: text
judged_by: text
samples: integer
data_shares: text
model_shares: text
share_error: number
sample_warnings: integer
