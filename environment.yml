# An alternative to ./run, for the workflow, the tests and the notebooks:
#     conda env create -f environment.yml && conda activate tempered-rbm
# tests/test_environment.py keeps this list the same as that of pyproject.toml.
name: tempered-rbm
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  # The library
  - numpy>=2.0
  - numba>=0.61,<0.69
  - llvmlite
  - h5py>=3.11
  - tqdm>=4.66
  - filelock>=3.30
  - pillow>=10
  - pandas>=2.2
  - pyarrow>=17
  # Its extras, and the workflow
  - matplotlib-base>=3.9
  - scipy>=1.15
  - scikit-learn>=1.6
  - openpyxl>=3.1
  - biopython>=1.84
  - tabulate
  - jsonschema
  - pyyaml
  - jinja2
  - pygments
  # The notebooks
  - jupyterlab
  - nbclient
  - ipykernel
  # The tests and the linters
  - pytest
  - pytest-xdist
  - hypothesis
  - threadpoolctl
  - ruff
  - mypy
  - pip
  # conda-forge does not carry Snakemake.
  - pip:
      - snakemake>=9,<10
      - snakemake-executor-plugin-slurm
      - snakefmt
      - -e .
