# A row for each model and number of AIS steps. Errors are distances from the exact log Z.
run: text
dataset: text
steps: integer
error: number
low_error: number
high_error: number
standard_error: number
warnings: integer
