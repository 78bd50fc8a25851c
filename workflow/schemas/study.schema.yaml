$schema: https://json-schema.org/draft/2020-12/schema
description: A study. docs/workflow.md explains every key.
type: object
required: [datasets, experiments]
additionalProperties: false
properties:
  description: {type: string}
  preview: {type: boolean}
  outputs: {type: array, items: {type: string}, uniqueItems: true}
  datasets:
    type: object
    minProperties: 1
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: "#/$defs/dataset"}
  experiments:
    type: object
    minProperties: 1
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: "#/$defs/experiment"}
  landscape:
    type: object
    required: [run]
    additionalProperties: false
    properties:
      run: {type: string}
  timing: {$ref: "#/$defs/timing"}
  coverage:
    type: object
    required: [jobs, steps]
    additionalProperties: false
    properties:
      jobs: {type: array, minItems: 1, items: {type: string}}
      steps: {$ref: "#/$defs/counts"}
  both_ways:
    type: object
    required: [file, dataset, steps]
    additionalProperties: false
    properties:
      file: {type: string}
      dataset: {type: string}
      steps: {$ref: "#/$defs/count"}
  best_mnist: {type: string}
  publish_runs: {type: array, items: {type: string}}

$defs:
  name: {type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9._-]{0,59}$"}
  count: {type: integer, minimum: 1}
  whole: {type: integer, minimum: 0}
  counts: {type: array, minItems: 1, items: {$ref: "#/$defs/count"}}
  numbers: {type: array, minItems: 1, items: {type: number}}

  dataset:
    type: object
    required: [kind]
    properties:
      kind: {enum: [toy, mnist, bars_and_stripes, shifter, file]}
    allOf:
      - if: {required: [kind], properties: {kind: {const: toy}}}
        then:
          required: [flip]
          additionalProperties: false
          properties:
            kind: true
            flip: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
            rows: {type: integer, minimum: 4, maximum: 10000000, multipleOf: 4}
            seed: {$ref: "#/$defs/whole"}
      - if: {required: [kind], properties: {kind: {const: mnist}}}
        then:
          additionalProperties: false
          properties:
            kind: true
            per_class: {type: integer, minimum: 1, maximum: 5421}
            validation: {type: integer, minimum: 1, maximum: 59999}
            binarize: {enum: [sample, threshold, resample]}
            seed: {$ref: "#/$defs/whole"}
      - if: {required: [kind], properties: {kind: {enum: [bars_and_stripes, shifter]}}}
        then:
          additionalProperties: false
          properties:
            kind: true
      - if: {required: [kind], properties: {kind: {const: file}}}
        then:
          required: [path]
          additionalProperties: false
          properties:
            kind: true
            path: {type: string}
            test_path: {type: string}
            validation: {$ref: "#/$defs/count"}
            options: {type: object}
            seed: {$ref: "#/$defs/whole"}

  # The arguments of a sampler and of train(). The library checks the values that it names.
  settings:
    type: object
    additionalProperties: false
    properties:
      # A name goes into CSV files, where a leading =, +, - or @ would start a formula.
      name: {type: string, pattern: '^[^=+@\s-][^\r\n]{0,79}$'}
      tuned_as: {enum: [cd, pcd, pt, ptee]}
      grid:
        type: object
        additionalProperties: {type: array, minItems: 1, uniqueItems: true}
      dataset: {type: string}
      sampler: {enum: [cd, pcd, pt, ptee, exact]}
      steps: {$ref: "#/$defs/count"}
      chains: {$ref: "#/$defs/count"}
      rings: {$ref: "#/$defs/count"}
      ladder: {type: [string, array], items: {type: number}}
      pairing: {type: string}
      top_ring: {type: string}
      spacing: {type: string}
      levels: {$ref: "#/$defs/numbers"}
      reference: {type: string}
      adaptive: {type: boolean}
      weighted: {type: boolean}
      hidden: {$ref: "#/$defs/count"}
      updates: {$ref: "#/$defs/count"}
      batch_size: {$ref: "#/$defs/count"}
      learning_rate: {type: number, exclusiveMinimum: 0}
      final_learning_rate: {type: number, minimum: 0}
      weight_scale: {type: number, minimum: 0}
      centred: {type: boolean}

  experiment:
    type: object
    required: [variants, seeds]
    additionalProperties: false
    properties:
      settings: {$ref: "#/$defs/settings"}
      variants: {type: array, minItems: 1, items: {$ref: "#/$defs/settings"}}
      seeds:
        type: [array, object]
        minItems: 1
        uniqueItems: true
        items: {$ref: "#/$defs/whole"}
        required: [first, count]
        additionalProperties: false
        properties:
          first: {$ref: "#/$defs/whole"}
          count: {type: integer, minimum: 1, maximum: 10000}
      snapshots: {type: integer, minimum: 1, maximum: 10000}
      extra_snapshots: {type: array, items: {$ref: "#/$defs/whole"}}
      verify_at: {$ref: "#/$defs/count"}
      evaluation:
        type: object
        additionalProperties: false
        properties:
          method: {enum: [auto, exact, ais]}
          runs: {type: integer, minimum: 2}
          steps: {$ref: "#/$defs/count"}
          schedule: {$ref: "#/$defs/numbers"}
          reverse: {type: boolean}
      choose_by: {enum: [log_likelihood, test_log_likelihood, mean_log_likelihood]}
      tuned_on: {type: array, items: {type: string}}
      follow_up: {type: boolean}
      job_per: {enum: [run, sampler, seed]}
      seeds_per_job: {$ref: "#/$defs/count"}
      threads: {$ref: "#/$defs/count"}
      all_curves: {type: array, items: {type: string, pattern: "^(cd|pcd|pt|ptee)[0-9]+$"}}
      detail_seeds:
        type: object
        additionalProperties: false
        properties:
          curves: {$ref: "#/$defs/whole"}
          swaps: {$ref: "#/$defs/whole"}
          energies: {$ref: "#/$defs/whole"}

  timing:
    type: object
    required: [repeats, seconds, samplers, cases]
    additionalProperties: false
    properties:
      repeats: {$ref: "#/$defs/count"}
      seconds: {type: number, exclusiveMinimum: 0}
      samplers: {type: array, minItems: 1, items: {$ref: "#/$defs/settings"}}
      cases: {type: array, minItems: 1, items: {$ref: "#/$defs/settings"}}
      growth:
        type: object
        required: [case, samplers]
        additionalProperties: false
        properties:
          case: {$ref: "#/$defs/settings"}
          samplers: {type: array, minItems: 1, items: {$ref: "#/$defs/settings"}}
          visible: {$ref: "#/$defs/counts"}
          hidden: {$ref: "#/$defs/counts"}
          chains: {$ref: "#/$defs/counts"}
