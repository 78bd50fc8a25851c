description: Ji and Zhang (2014) at full size, with the follow-ups that its verdicts need.
publish:
  data: published
  figures: published
  sections:
    - {template: replication, page: docs/replication.md}
    - {template: paper_figures, page: docs/paper-figures.md}
    - {template: verdicts, page: README.md, block: true}

datasets:
  toy-0.001: {kind: toy, flip: 0.001, rows: 10000, seed: 1}
  toy-0.1: {kind: toy, flip: 0.1, rows: 10000, seed: 2}
  mnist: {kind: mnist, per_class: 1000, binarize: sample, seed: 3}

experiments:
  toy-0.001: &toy
    settings: &toy_settings
      check: false
      dataset: toy-0.001
      hidden: 10
      updates: 300000
      batch_size: 1
      grid: {learning_rate: [1e-2, 1e-3, 1e-4, 1e-5]}
    variants:
      - {sampler: cd, grid: {steps: [5, 7, 10]}}
      - {sampler: pcd, grid: {steps: [5, 7, 10]}}
      - {sampler: pt, grid: {chains: [5, 7, 10]}}
      - {sampler: ptee, grid: {chains: [5, 7, 10], rings: [3, 5, 7, 10]}}
    seeds: [0, 1, 2, 3, 4]
    snapshots: 30
    extra_snapshots: &early [0, 500, 1000, 1500, 2000, 3000, 4000, 5000, 6000, 8000, 12500, 15000]
    evaluation: {method: exact}
    all_curves: [cd10, pcd10]

  toy-0.1:
    <<: *toy
    settings: {<<: *toy_settings, dataset: toy-0.1}

  # The learning rates and the ring count are those that win on toy-0.001. They are written here
  # so that these long runs need not wait for that grid.
  mnist:
    settings: {dataset: mnist, hidden: 500, updates: 100000, batch_size: 100, chains: 10,
               check: false}
    variants:
      - {sampler: pt, learning_rate: 1e-2}
      - {sampler: ptee, learning_rate: 1e-2, rings: 5}
    seeds: [0, 1, 2, 3, 4]
    snapshots: 10
    verify_at: 1000
    evaluation: {method: ais, runs: 100, steps: 14500, reference: base_rate}
    detail_seeds: {energies: 0}

  # The best of many grid points on five seeds is flattered, so each winner runs on fresh seeds.
  confirm:
    follow_up: true
    tuned_on: [toy-0.001, toy-0.1]
    settings: {dataset: toy-0.001, hidden: 10, updates: 300000, batch_size: 1, check: false}
    variants:
      - {sampler: cd, steps: 10}
      - {sampler: pcd, steps: 10}
      - {sampler: pt, grid: {chains: [5, 7, 10]}}
      - {sampler: ptee, grid: {chains: [5, 7, 10]}}
      - {name: rate of PT10, grid: {sampler: [cd, pcd]}, steps: 10, tuned_as: pt}
      - {dataset: toy-0.1, grid: {sampler: [cd, pcd]}, steps: 10}
      - {dataset: toy-0.1, grid: {sampler: [pt, ptee]}, chains: 10}
    seeds: {first: 100, count: 50}
    snapshots: 30
    extra_snapshots: *early
    evaluation: {method: exact}
    job_per: seed
    seeds_per_job: 5
    detail_seeds: {energies: 0}

  # Fifty seeds leave C4 open, and C7 within their noise of its threshold. Their differences have a
  # standard deviation of 0.012 nats. So 800 more give a standard error of 0.0004, and either half
  # can tell the 0.003 nats that ten chains seem to gain on seven from the 0.005 that C4 needs.
  ten-chains: &many
    follow_up: true
    tuned_on: [toy-0.001]
    settings: {dataset: toy-0.001, hidden: 10, updates: 300000, batch_size: 1, check: false}
    variants: [{grid: {sampler: [pt, ptee]}, chains: 10}]
    seeds: {first: 10000, count: 800}
    snapshots: 30
    extra_snapshots: *early
    evaluation: {method: exact}
    job_per: seed
    seeds_per_job: 100
    detail_seeds: {curves: 0, energies: 0}

  fewer-chains:
    <<: *many
    variants: [{grid: {sampler: [pt, ptee], chains: [5, 7]}}]
    detail_seeds: {curves: 0, swaps: 0, energies: 0}

  # The headline comparison under each other reading of the paper, and under some variants that go
  # against its text. Where one changes PTEE alone, its PT run repeats another and is trained once.
  readings:
    follow_up: true
    tuned_on: [toy-0.001]
    settings: {dataset: toy-0.001, hidden: 10, updates: 300000, batch_size: 1, chains: 10,
               check: false}
    variants:
      - {name: default, sampler: pt}
      - {name: default, sampler: ptee}
      - {name: all pairs, sampler: pt}
      - {name: all pairs, sampler: ptee, pairing: all_pairs}
      - {name: equal top ring, sampler: pt}
      - {name: equal top ring, sampler: ptee, top_ring: equal}
      - {name: log spacing, sampler: pt}
      - {name: log spacing, sampler: ptee, spacing: log}
      - {name: geometric ladder, sampler: pt, ladder: geometric}
      - {name: geometric ladder, sampler: ptee, ladder: geometric}
      - {name: temperature ladder, sampler: pt, ladder: temperature}
      - {name: temperature ladder, sampler: ptee, ladder: temperature}
      - {name: weight scale 0.001, sampler: pt, weight_scale: 0.001}
      - {name: weight scale 0.001, sampler: ptee, weight_scale: 0.001}
      - {name: weight scale 0.1, sampler: pt, weight_scale: 0.1}
      - {name: weight scale 0.1, sampler: ptee, weight_scale: 0.1}
      - {name: weight scale 1.0, sampler: pt, weight_scale: 1.0}
      - {name: weight scale 1.0, sampler: ptee, weight_scale: 1.0}
      - {name: even ladder with 3 rings, sampler: pt}
      - {name: even ladder with 3 rings, sampler: ptee, rings: 3}
      - {name: even ladder with 5 rings, sampler: pt}
      - {name: even ladder with 5 rings, sampler: ptee, rings: 5}
      - {name: even ladder with 7 rings, sampler: pt}
      - {name: even ladder with 7 rings, sampler: ptee, rings: 7}
      - {name: even ladder with 10 rings, sampler: pt}
      - {name: even ladder with 10 rings, sampler: ptee, rings: 10}
      - {name: geometric ladder with 3 rings, sampler: pt, ladder: geometric}
      - {name: geometric ladder with 3 rings, sampler: ptee, ladder: geometric, rings: 3}
      - {name: geometric ladder with 5 rings, sampler: pt, ladder: geometric}
      - {name: geometric ladder with 5 rings, sampler: ptee, ladder: geometric, rings: 5}
      - {name: geometric ladder with 7 rings, sampler: pt, ladder: geometric}
      - {name: geometric ladder with 7 rings, sampler: ptee, ladder: geometric, rings: 7}
      - {name: geometric ladder with 10 rings, sampler: pt, ladder: geometric}
      - {name: geometric ladder with 10 rings, sampler: ptee, ladder: geometric, rings: 10}
      - {name: temperature ladder with 3 rings, sampler: pt, ladder: temperature}
      - {name: temperature ladder with 3 rings, sampler: ptee, ladder: temperature, rings: 3}
      - {name: temperature ladder with 5 rings, sampler: pt, ladder: temperature}
      - {name: temperature ladder with 5 rings, sampler: ptee, ladder: temperature, rings: 5}
      - {name: temperature ladder with 7 rings, sampler: pt, ladder: temperature}
      - {name: temperature ladder with 7 rings, sampler: ptee, ladder: temperature, rings: 7}
      - {name: temperature ladder with 10 rings, sampler: pt, ladder: temperature}
      - {name: temperature ladder with 10 rings, sampler: ptee, ladder: temperature, rings: 10}
    seeds: {first: 200, count: 20}
    snapshots: 30
    extra_snapshots: *early
    evaluation: {method: exact}
    job_per: seed
    seeds_per_job: 2
    detail_seeds: {curves: 0, swaps: 5, energies: 0}

  # Twenty seeds leave most readings inconclusive, so each runs again on sixty. Most of the noise in
  # an average over training is that of its snapshots, so there are more of those too. PTEE has
  # 5 rings unless its variant says otherwise, and is compared with the PT of its ladder and weights.
  more-readings:
    follow_up: true
    settings: {dataset: toy-0.001, hidden: 10, updates: 300000, batch_size: 1, learning_rate: 0.01,
               sampler: ptee, chains: 10, check: false}
    variants:
      - {name: default, sampler: pt}
      - {name: geometric ladder, sampler: pt, ladder: geometric}
      - {name: temperature ladder, sampler: pt, ladder: temperature}
      - {name: weight scale 0.001, sampler: pt, weight_scale: 0.001}
      - {name: weight scale 0.1, sampler: pt, weight_scale: 0.1}
      - {name: weight scale 1.0, sampler: pt, weight_scale: 1.0}
      - {name: default}
      - {name: all pairs, pairing: all_pairs}
      - {name: equal top ring, top_ring: equal}
      - {name: log spacing, spacing: log}
      - {name: geometric ladder, ladder: geometric}
      - {name: temperature ladder, ladder: temperature}
      - {name: weight scale 0.001, weight_scale: 0.001}
      - {name: weight scale 0.1, weight_scale: 0.1}
      - {name: weight scale 1.0, weight_scale: 1.0}
      - {name: even ladder with 3 rings, rings: 3}
      - {name: even ladder with 7 rings, rings: 7}
      - {name: even ladder with 10 rings, rings: 10}
      - {name: geometric ladder with 3 rings, ladder: geometric, rings: 3}
      - {name: geometric ladder with 7 rings, ladder: geometric, rings: 7}
      - {name: geometric ladder with 10 rings, ladder: geometric, rings: 10}
      - {name: temperature ladder with 3 rings, ladder: temperature, rings: 3}
      - {name: temperature ladder with 7 rings, ladder: temperature, rings: 7}
      - {name: temperature ladder with 10 rings, ladder: temperature, rings: 10}
    seeds: {first: 2000, count: 60}
    snapshots: 150
    extra_snapshots: [0, 500, 1000, 1500, 3000, 5000]
    evaluation: {method: exact}
    job_per: seed
    seeds_per_job: 10
    detail_seeds: {curves: 0, swaps: 5, energies: 0}

  # The four readings under which `more-readings` does not refute C1. Under all pairs it finds
  # 0.026 nats, with a standard deviation of 0.04, where C1 needs 0.02. So 400 seeds put that
  # threshold three standard errors away. More snapshots take most of the noise out of an average.
  open-readings:
    <<: *many
    settings: {dataset: toy-0.001, hidden: 10, updates: 300000, batch_size: 1, chains: 10,
               check: false}
    variants:
      - {name: all pairs, sampler: pt}
      - {name: all pairs, sampler: ptee, pairing: all_pairs}
      - {name: temperature ladder, grid: {sampler: [pt, ptee]}, ladder: temperature}
      - {name: temperature ladder with 3 rings, sampler: ptee, ladder: temperature, rings: 3}
      - {name: geometric ladder with 3 rings, sampler: pt, ladder: geometric}
      - {name: geometric ladder with 3 rings, sampler: ptee, ladder: geometric, rings: 3}
    seeds: {first: 20000, count: 400}
    snapshots: 150
    extra_snapshots: [0, 500, 1000, 1500, 3000, 5000]
    seeds_per_job: 40
    detail_seeds: {curves: 0, swaps: 5, energies: 0}

landscape: {run: toy-0.001.ptee10-lr0.01-r5.s0}

log_z_check:
  runs: [mnist.pt10.s0, mnist.pt10.s1, mnist.pt10.s2, mnist.pt10.s3, mnist.pt10.s4,
         mnist.ptee10.s0, mnist.ptee10.s1, mnist.ptee10.s2, mnist.ptee10.s3, mnist.ptee10.s4]
  steps: 14500

# Each repeat is a fresh process, and each 20 in a row are judged again as a study of their own.
# The turns were chosen by timing PT against itself: the noise of that difference on the toy set was
# 6% with one turn, and 0.2% with the fastest of ten.
timing:
  repeats: 60
  turns: 10
  seconds: 0.05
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
    visible: [784, 1568, 3136]
    hidden: [500, 1000, 2000]
    chains: [10, 20, 40]

# The first seed of each curve in Figures 3, 7 and 8.
publish_runs:
  - toy-0.001.cd10-lr0.001.s0
  - toy-0.001.cd10-lr0.01.s0
  - toy-0.001.pcd10-lr0.001.s0
  - toy-0.001.pcd10-lr0.01.s0
  - toy-0.001.pt10-lr0.01.s0
  - toy-0.001.ptee10-lr0.01-r5.s0
  - toy-0.1.cd10-lr0.01.s0
  - toy-0.1.pcd10-lr0.01.s0
  - toy-0.1.pt10-lr0.01.s0
  - toy-0.1.ptee10-lr0.01-r10.s0
  - mnist.pt10.s0
  - mnist.ptee10.s0
