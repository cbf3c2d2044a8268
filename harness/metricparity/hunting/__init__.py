"""Generated inputs against the declarations, and against each other."""
