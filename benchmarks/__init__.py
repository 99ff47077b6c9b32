"""Measurements against peers, each as ratios within one run. Run them as `python -m benchmarks.NAME`."""
