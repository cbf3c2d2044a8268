import pytest

from metricparity.tables import DataFlags, read_data


@pytest.fixture
def read(tmp_path):
    def read(content, name="p.csv", truth=None, kind=None, **flags):
        path = tmp_path / name
        if content is not None:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        if truth is not None:
            flags["true_file"] = tmp_path / "truth.txt"
            flags["true_file"].write_text(truth, encoding="utf-8")
        return read_data(path, DataFlags(**flags), kind)

    return read
