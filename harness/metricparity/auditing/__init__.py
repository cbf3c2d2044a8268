"""Finds the metric calls in a code base, and tells what a port does to each."""
