"""Case files: reading them, checking them, and choosing among their cases."""
