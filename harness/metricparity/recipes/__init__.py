"""The shared steps from which aligned calls are composed.

A step prepares inputs, or selects and combines outputs. The library does the counting.
"""
