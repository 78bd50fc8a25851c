# A row for each model of a data set that is not one of our runs. Likelihoods are exact unless
# there is a reverse one.
dataset: text
model: text
options: text
validation_log_likelihood: number
test_log_likelihood: number
reverse_test_log_likelihood: number
warnings: integer
seconds: number
