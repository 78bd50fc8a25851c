"""Speed and memory beside the peers: run `python -m benchmarks` in the checkout."""

import os

# These override the choice of kernel when BLAS loads, which can halve the speed of the peers.
for _name in "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "MKL_ENABLE_INSTRUCTIONS", "MKL_CBWR":
    os.environ.pop(_name, None)
