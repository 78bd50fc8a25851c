# What the rules need under `snakemake --sdm conda`. The library itself comes from the checkout.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - numpy>=2.0
  - numba>=0.61
  - h5py>=3.11
  - tqdm>=4.66
  - filelock>=3.15
  - pillow>=10
  - pandas>=2.2
  - matplotlib-base>=3.9
  - scipy>=1.13
  - tabulate
  - jsonschema
  - pyyaml
  - jinja2
