"""Runs code in a library's own interpreter. `serve` is the worker, `process` its controller."""
