# An alternative to ./run:  micromamba create -f environment.yml  (or conda env create)
name: tempered-rbm
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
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
  - pip
  - pip:
      - snakemake>=9,<10
      - snakemake-executor-plugin-slurm
      - -e .
