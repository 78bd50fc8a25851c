"""Speed and memory beside the peers: run `python -m benchmarks` in the checkout."""
