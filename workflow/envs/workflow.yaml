# What the rules need under `snakemake --sdm conda`. The library itself comes from the checkout.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - numpy>=2.0
  - numba>=0.61,<0.69
  - llvmlite
  - h5py>=3.11
  - tqdm>=4.66
  - filelock>=3.30
  - pillow>=10
  - pandas>=2.2
  - matplotlib-base>=3.9
  - scipy>=1.15
  - scikit-learn>=1.6
  - openpyxl>=3.1
  - pyarrow>=17
  - biopython>=1.84
  - tabulate
  - jsonschema
  - pyyaml
  - jinja2
  - pygments
