"""Compares runs with what was saved earlier: baselines and run records."""
