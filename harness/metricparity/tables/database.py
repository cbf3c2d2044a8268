"""DuckDB, kept from downloading anything and from reading more into a path than its name."""

import re
from pathlib import Path

import duckdb


def connect() -> duckdb.DuckDBPyConnection:
    return duckdb.connect(
        config={"autoinstall_known_extensions": False, "autoload_known_extensions": False}
    )


def literal_path(path: Path) -> str:
    """DuckDB takes a path as a pattern."""
    return re.sub(r"[*?[]", r"[\g<0>]", str(path.absolute()))
