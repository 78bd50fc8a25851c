"""Measure the claims of the paper and judge them by the rules in `claims.yaml`."""
