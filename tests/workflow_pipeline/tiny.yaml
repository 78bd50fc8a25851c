description: Every stage of the workflow in seconds, for the tests and for scripts/slurm-check.
outputs: [curves]

datasets:
  toy: {kind: toy, flip: 0.01, rows: 200}

experiments:
  grid:
    settings: {dataset: toy, hidden: 4, updates: 600, batch_size: 2, chains: 3}
    variants:
      - {sampler: ptee, rings: 3, grid: {learning_rate: [1e-4, 1e-1]}}
    seeds: [0, 1]
    snapshots: 3
    extra_snapshots: [0]
    evaluation: {method: exact}

  fresh:
    follow_up: true
    tuned_on: [grid]
    settings: {dataset: toy, hidden: 4, updates: 600, batch_size: 2, chains: 3}
    variants:
      - {sampler: ptee, rings: 3, centred: true}
    seeds: [7]
    snapshots: 2
    verify_at: 50
    evaluation: {method: ais, runs: 50, steps: 300, reverse: true}

publish_runs: [fresh.ptee3.s7]
