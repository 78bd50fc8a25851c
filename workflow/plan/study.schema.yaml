$schema: https://json-schema.org/draft/2020-12/schema
description: >-
  A study. docs/study-file.md explains the keys. The studies' measurements add top-level keys.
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
  baseline: {type: string, minLength: 1}
  publish:
    type: object
    additionalProperties: false
    properties:
      data: {$ref: "#/$defs/published"}
      figures: {$ref: "#/$defs/published"}
      sections:
        type: array
        items:
          type: object
          required: [template, page]
          additionalProperties: false
          properties:
            template: {type: string, pattern: '^\w+$'}
            page: {type: string, pattern: '^(docs/)?[\w-]+\.md$'}
            block: {type: boolean}
  best_mnist: {type: string}
  publish_runs: {type: array, items: {type: string}}

$defs:
  name: {type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9._-]{0,59}$"}
  count: {type: integer, minimum: 1}
  whole: {type: integer, minimum: 0}
  counts: {type: array, minItems: 1, items: {$ref: "#/$defs/count"}}
  numbers: {type: array, minItems: 1, items: {type: number}}
  texts: {type: array, minItems: 1, items: {type: string}}
  published: {type: string, pattern: '^published(/[\w-]+)?$'}

  dataset:
    type: object
    required: [kind]
    properties:
      kind: {type: string}
      count: {type: integer, minimum: 1, maximum: 10000}

  # The other keys of a data set, by its kind. Each kind is a module in datasets/kinds.
  kinds:
    file:
      required: [path]
      properties:
        <<: &file
          path: {type: string}
          sha256: {type: string, pattern: "^[0-9a-f]{64}$"}
          options: {type: object}
        test_path: {type: string}
        validation: {$ref: "#/$defs/count"}
        held_out:
          type: object
          additionalProperties: false
          properties:
            test: &split
              type: object
              minProperties: 1
              additionalProperties: false
              properties: {<<: *file, rows: {$ref: "#/$defs/count"}}
              dependentRequired: {sha256: [path]}
            validation: *split
        rows_together: {$ref: "#/$defs/count"}
        distinct: {type: boolean}
        seed: {$ref: "#/$defs/whole"}
        examples: {type: boolean}
    toy:
      required: [flip]
      properties:
        flip: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
        rows: {type: integer, minimum: 4, maximum: 10000000, multipleOf: 4}
        seed: {$ref: "#/$defs/whole"}
    mnist:
      properties:
        per_class: {type: integer, minimum: 1, maximum: 5421}
        validation: {type: integer, minimum: 1, maximum: 59999}
        binarize: {enum: [sample, threshold, resample]}
        seed: {$ref: "#/$defs/whole"}
    clusters:
      properties:
        seed: {$ref: "#/$defs/whole"}
        many: {type: boolean}
        examples: {type: boolean}
    bars_and_stripes: {properties: {}}
    shifter: {properties: {}}

  # Any other key must be one of the library's training options or an option of the sampler.
  settings:
    type: object
    propertyNames: {type: string}
    properties:
      name: {type: string, pattern: '^\S[^\r\n]{0,79}$'}
      tuned_as: {type: string}
      grid:
        type: object
        additionalProperties: {type: array, minItems: 1, uniqueItems: true}
      dataset: {type: string}
      sampler: {type: string}
      options: {type: object, propertyNames: {type: string}}
      validation: {type: boolean}
      init: {type: string, minLength: 1}
      check: {type: boolean}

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
          count: {type: integer, minimum: 1, maximum: 100000}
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
          reference: {enum: [mixture, base_rate]}
      choose_by:
        enum: [log_likelihood, validation_log_likelihood, test_log_likelihood, mean_log_likelihood]
      tuned_on: {type: array, items: {type: string}}
      follow_up: {type: boolean}
      baseline: {type: string, minLength: 1}
      job_per: {enum: [run, sampler, seed, dataset]}
      datasets_per_job: {$ref: "#/$defs/count"}
      seeds_per_job: {$ref: "#/$defs/count"}
      threads: {$ref: "#/$defs/count"}
      all_curves: {type: array, items: {type: string}}
      detail_seeds:
        type: object
        additionalProperties: false
        properties:
          curves: {$ref: "#/$defs/whole"}
          swaps: {$ref: "#/$defs/whole"}
          energies: {$ref: "#/$defs/whole"}
