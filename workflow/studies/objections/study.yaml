description: What the authors could answer to our verdicts, put to the test. See docs/replication.md.
publish: {data: published/objections, figures: published}

datasets:
  toy-0.001: {kind: toy, flip: 0.001, rows: 10000, seed: 1}
  toy-0.1: {kind: toy, flip: 0.1, rows: 10000, seed: 2}
  bars-and-stripes: {kind: bars_and_stripes}
  shifter: {kind: shifter}
  mnist: {kind: mnist, per_class: 1000, binarize: sample, seed: 3}

experiments:
  # The paper's images, with so few hidden units that the likelihood is exact. There are half of its
  # updates at twice its rate, and a tenth of its batch. The gradient is centred: with the plain one,
  # trials on seeds 990 to 994 had a standard deviation of 9 to 13 nats, which would need hundreds of
  # seeds. Centred, it was 0.5, so 16 seeds give an interval of ±0.4 nats where C10 needs 1.
  exact-mnist:
    settings: {dataset: mnist, hidden: 20, updates: 50000, batch_size: 10, learning_rate: 0.02,
               centred: true, chains: 10, check: false}
    variants:
      - {name: the paper's ladder, sampler: pt}
      - {name: the paper's ladder, sampler: ptee, rings: 5}
      - &crossed {name: a crossed ladder, sampler: pt, reference: base_rate, adaptive: true}
      - {<<: *crossed, sampler: ptee, rings: 5}
    seeds: {first: 7000, count: 16}
    snapshots: 2
    evaluation: {method: exact}
    job_per: seed
    seeds_per_job: 2
    detail_seeds: {swaps: 0, energies: 0}

  # Few and badly spaced chains. Trials of PT and of exact samples, on seeds 900 to 902, chose the
  # sets and the ladders; PTEE had no part in that. PTEE then gets twelve times PT's grid.
  bad-ladders-tuning: &bad
    follow_up: true
    settings: &bad_settings
      hidden: 10
      updates: 100000
      batch_size: 1
      check: false
      grid: {dataset: &hard [toy-0.001, bars-and-stripes], learning_rate: [0.03, 0.01, 0.003]}
    variants:
      - &three {name: three geometric, sampler: pt, chains: 3, ladder: geometric}
      - &four {name: four geometric, sampler: pt, chains: 4, ladder: geometric}
      - &cold {name: five cold, sampler: pt, chains: 5, ladder: [1, 0.9, 0.8, 0.7, 0]}
      - &hot {name: five hot, sampler: pt, chains: 5, ladder: [1, 0.15, 0.1, 0.05, 0]}
      - <<: *three
        sampler: ptee
        grid: &readings
          {rings: [2, 3, 5], top_ring: [alone, equal], pairing: [ring_neighbours, all_pairs]}
      - {<<: *four, sampler: ptee, grid: *readings}
      - {<<: *cold, sampler: ptee, grid: *readings}
      - {<<: *hot, sampler: ptee, grid: *readings}
      - {name: exact, sampler: exact, grid: {learning_rate: [0.1, 0.03]}}
    seeds: {first: 8000, count: 6}
    snapshots: 1
    evaluation: {method: exact}
    job_per: seed
    detail_seeds: {curves: 0, swaps: 0, energies: 0}

  bad-ladders:
    <<: *bad
    tuned_on: [bad-ladders-tuning]
    settings: {<<: *bad_settings, grid: {dataset: *hard}}
    variants:
      - {<<: *three, grid: &both {sampler: [pt, ptee]}}
      - {<<: *four, grid: *both}
      - {<<: *cold, grid: *both}
      - {<<: *hot, grid: *both}
    seeds: {first: 8100, count: 150}
    snapshots: 20
    extra_snapshots: [0, 500, 1000, 2000, 3000]
    seeds_per_job: 25

  # Baragatti's fixed levels are the quintiles of the energies in one PT10 run of seed 999.
  baragatti-tuning: &tuning
    follow_up: true
    settings:
      <<: &small {hidden: 10, updates: 100000, batch_size: 1, check: false}
      grid:
        dataset: &small_sets [toy-0.001, toy-0.1, bars-and-stripes, shifter]
        learning_rate: [0.1, 0.03, 0.01, 0.003]
    variants:
      - {name: PT, sampler: pt}
      - {name: PTEE, sampler: ptee, rings: 5}
      - &baragatti {name: Baragatti, sampler: ptee, pairing: random_pair,
                    dataset: toy-0.001, levels: [-54, -48, -30, -10]}
      - {<<: *baragatti, dataset: toy-0.1, levels: [-18, -12.5, -8, -5.5]}
      - {<<: *baragatti, dataset: bars-and-stripes, levels: [-103, -93, -77, -52]}
      - {<<: *baragatti, dataset: shifter, levels: [-26, -20, -12, 1]}
    seeds: [1000, 1001]
    snapshots: 1
    evaluation: {method: exact}
    job_per: seed
    detail_seeds: {curves: 0, swaps: 0, energies: 0}

  baragatti:
    <<: *tuning
    tuned_on: [baragatti-tuning]
    settings: {<<: *small, grid: {dataset: *small_sets}}
    seeds: {first: 0, count: 10}
    snapshots: 20
    extra_snapshots: [0, 500, 1000, 2000, 3000]
    seeds_per_job: 5

# Exploratory. Earlier trials, which saw both of the paper's tables, drew up these candidates.
reconstruction:
  quotations: workflow/studies/paper/quotations.yaml
  settings:
    dataset: toy-0.001
    hidden: 10
    updates: 300000
    chains: 10
    grid:
      learning_rate: [0.01, 0.001]
      weight_scale: [0.01, 1, 2]
      expected_energy: [false, true]
      mirrored: [false, true]
  rings: [3, 5, 7, 10]
  first_seed: 3000
  fit_steps: [1, 0.8, 0.5, 0.35]
  runs_a_step: 2
  pt_runs: 3
  ptee_runs: 1

sampler_bias:
  # Models of 2 × 2 units, with every parameter drawn from N(0, scale²).
  tiny:
    models: 15
    scale: 3
    samplers:
      PT: {chains: 4}
      PTEE: {chains: 4, rings: 3}
      PT, energies kept: {chains: 4, kept_energies: true}
      PTEE, energies kept: {chains: 4, rings: 3, kept_energies: true}
  trained:
    file: data/published/runs/toy-0.001.pt10-lr0.01.s0.h5
    steps: [100000, 1000000]
    seeds: 3
    samplers:
      PT: {}
      PTEE: {rings: 5}
      PT, energies kept: {kept_energies: true}
      PTEE, energies kept: {rings: 5, kept_energies: true}
      PT, expected energy: {expected_energy: true}
      PTEE, expected energy: {rings: 7, expected_energy: true, mirrored: true}
      Kou, long memory: {kind: floored, ladder: temperature, jump_chance: 0.3, memory: 100000}
      Kou, memory of 10: {kind: floored, ladder: temperature, jump_chance: 0.3, memory: 10}

# The confirming runs. Ladders and ring counts are those of `reconstruction`, whose seeds are lower.
trials:
  named:
    reconstruction, even ladder:
      datasets: [toy-0.001]
      settings: &reconstructed
        <<: &toy {hidden: 10, updates: 300000, learning_rate: 0.01, snapshots: 100}
        learning_rate: 0.001
        weight_scale: 2
        expected_energy: true
        mirrored: true
        snapshots: 30
      samplers: &seven_rings {PT: {}, PTEE: {rings: 7}}
      seeds: {first: 4000, count: 80}
    reconstruction, fitted ladder:
      datasets: [toy-0.001]
      settings:
        <<: *reconstructed
        ladder: [1, 0.881, 0.772, 0.668, 0.565, 0.459, 0.348, 0.234, 0.12, 0]
      samplers: *seven_rings
      seeds: {first: 4100, count: 40}
    unit weights, even ladder:
      datasets: [toy-0.001]
      settings: {<<: *reconstructed, weight_scale: 1}
      samplers: *seven_rings
      seeds: {first: 4200, count: 20}
    our reading, fitted ladder:
      datasets: [toy-0.001]
      settings: {<<: *toy, ladder: [1, 0.563, 0.42, 0.328, 0.256, 0.194, 0.137, 0.084, 0.038, 0]}
      samplers: &five_rings {PT: {}, PTEE: {rings: 5}}
      seeds: {first: 4300, count: 40}

    exact, even ladder: &sweep
      datasets: [toy-0.001]
      settings: *toy
      samplers: *five_rings
      seeds: {first: 5000, count: 30}
    energies kept, even ladder:
      <<: *sweep
      settings: {<<: *toy, kept_energies: true}
    exact, temperature ladder:
      <<: *sweep
      settings: {<<: *toy, ladder: temperature}
    energies kept, temperature ladder:
      <<: *sweep
      settings: {<<: *toy, ladder: temperature, kept_energies: true}

    # Runs of seeds 0 and 900 chose the ladder, the chance of a jump and the memory.
    floors:
      datasets: [toy-0.001, toy-0.1]
      settings: {<<: *toy, ladder: temperature, snapshots: 30}
      samplers:
        PT: &both_rates {grid: {learning_rate: [0.01, 0.001]}}
        Kou: &kou {<<: *both_rates, kind: floored, jump_chance: 0.3, memory: 10}
        Kou without floors: {<<: *kou, floors: false}
      seeds: {first: 6000, count: 10}
