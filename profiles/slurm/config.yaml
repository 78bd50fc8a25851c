# snakemake --profile profiles/slurm. Each rule states its own threads, memory and time limit.
executor: slurm
jobs: 100
cores: 4 # the most that one submission asks for
local-cores: 1
latency-wait: 60
# Resubmit a job that met its time limit or lost its node: it resumes from its checkpoints.
retries: 2

# A submission holds the jobs of a group that feed each other, such as those that train one seed's
# toy runs and the one that scores them. The first and last stages take seconds and go in bulk.
groups:
  - dataset=data
  - train=runs
  - evaluate=runs
  - summarise=results
  - combine=results
  - figure=results
  - table=results
group-components:
  - data=20
  - results=50
