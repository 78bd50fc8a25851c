import os
import subprocess
import sys

FULL_DISK = """
import resource
from tempered_rbm import RBM, exact_log_z
resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
print(round(exact_log_z(RBM([[0.0]], [0.0], [0.0])), 4))
"""


def test_a_kernel_runs_although_its_cache_cannot_be_saved(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", FULL_DISK], env=environment, capture_output=True)
    assert done.stdout == b"1.3863\n", done.stderr
    assert not list(tmp_path.rglob("*.nbc"))
