description: The paper study made small, to preview its figures and tables in minutes.
preview: true
outputs: [fig1, fig2, fig3, fig4, fig5, fig6, fig7, fig8, table1, table2, table3,
          claims, swap_mismatch, headline, forest, readings, grid, round_trips, stability, log_z]

datasets:
  toy-0.001: {kind: toy, flip: 0.001, rows: 10000, seed: 1}
  toy-0.1: {kind: toy, flip: 0.1, rows: 10000, seed: 2}
  mnist: {kind: mnist, per_class: 1000, binarize: sample, seed: 3}

experiments:
  # Full-length runs, on a part of the grid and of the seeds.
  toy-0.001: &toy
    settings: &toy_settings
      check: false
      dataset: toy-0.001
      hidden: 10
      updates: 300000
      batch_size: 1
      grid: {learning_rate: [1e-2, 1e-3]}
    variants:
      - {sampler: cd, steps: 10}
      - {sampler: pcd, steps: 10}
      - {sampler: pt, grid: {chains: [5, 7, 10]}}
      - {sampler: ptee, grid: {chains: [5, 7, 10], rings: [5]}}
    seeds: [0, 1]
    job_per: seed
    snapshots: 30
    extra_snapshots: &early [0, 500, 1000, 1500, 2000, 3000, 4000, 5000, 6000, 8000, 12500, 15000]
    evaluation: {method: exact}
    all_curves: [cd10, pcd10]

  toy-0.1:
    <<: *toy
    settings: {<<: *toy_settings, dataset: toy-0.1}
    variants:
      - {grid: {sampler: [cd, pcd]}, steps: 10}
      - {sampler: pt, chains: 10}
      - {sampler: ptee, chains: 10, grid: {rings: [5]}}
    seeds: [0]

  # A fifth of the paper's hidden units, and only the start of its training.
  mnist:
    settings: {dataset: mnist, hidden: 100, updates: 300, batch_size: 100, chains: 10,
               check: false}
    variants:
      - {sampler: pt, learning_rate: 1e-2}
      - {sampler: ptee, learning_rate: 1e-2, rings: 5}
    seeds: [0]
    job_per: seed
    snapshots: 3
    evaluation: {method: ais, runs: 50, steps: 500, reference: base_rate}
    detail_seeds: {energies: 0}

  confirm:
    follow_up: true
    tuned_on: [toy-0.001, toy-0.1]
    settings: {dataset: toy-0.001, hidden: 10, updates: 300000, batch_size: 1, check: false}
    variants:
      - {grid: {sampler: [cd, pcd]}, steps: 10}
      - {grid: {sampler: [pt, ptee], chains: [5, 7, 10]}}
      - {name: rate of PT10, grid: {sampler: [cd, pcd]}, steps: 10, tuned_as: pt}
      - {dataset: toy-0.1, grid: {sampler: [cd, pcd]}, steps: 10}
      - {dataset: toy-0.1, grid: {sampler: [pt, ptee]}, chains: 10}
    seeds: {first: 100, count: 3}
    snapshots: 30
    extra_snapshots: *early
    evaluation: {method: exact}
    job_per: seed
    seeds_per_job: 2
    detail_seeds: {energies: 0}

  readings:
    follow_up: true
    tuned_on: [toy-0.001]
    settings: {dataset: toy-0.001, hidden: 10, updates: 300000, batch_size: 1, chains: 10,
               check: false}
    variants:
      - {name: default, grid: {sampler: [pt, ptee]}}
      - {name: all pairs, sampler: pt}
      - {name: all pairs, sampler: ptee, pairing: all_pairs}
    seeds: {first: 200, count: 3}
    snapshots: 30
    extra_snapshots: *early
    evaluation: {method: exact}
    job_per: seed
    seeds_per_job: 3
    detail_seeds: {curves: 0, energies: 0}

landscape: {run: toy-0.001.ptee10-lr0.01-r5.s0}

log_z_check: {runs: [mnist.ptee10.s0], steps: 200}

timing:
  repeats: 3
  seconds: 0.03
  samplers:
    - {sampler: cd, steps: 10}
    - {sampler: pcd, steps: 10}
    - {sampler: pt, chains: 10}
    - &ptee {sampler: ptee, chains: 10, rings: 5}
  cases:
    - {dataset: toy-0.001, hidden: 10, batch_size: 1, learning_rate: 1e-2}
    - &large {dataset: mnist, hidden: 500, batch_size: 100, learning_rate: 1e-2}
  growth:
    case: *large
    samplers: [*ptee]
    visible: [392, 784, 1568]
    hidden: [250, 500, 1000]
    chains: [5, 10, 20]
