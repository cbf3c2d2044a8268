"""Generates cases that nobody chose, to try the declarations on."""
