"""Lets `python -m metricparity` stand for the command."""

from metricparity.cli import main

main()
