"""Finds the definitions that give a number, or a function's numbers."""
