"""The interactive matrix. Each kind of record becomes a `Sheet`, which one page draws."""
