# Snakemake reads this by itself. An interrupted job carries on from its checkpoints.
rerun-incomplete: true
show-failed-logs: true
# The jobs are independent and alike: solving an integer program to order them only costs time.
scheduler: greedy
