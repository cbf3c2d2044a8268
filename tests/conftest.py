"""What the tests share. They run the real libraries, in the environments that users would get."""

import os
import signal
import socket
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from hypothesis import settings

from metricparity.adapters.evaluate.scripts import FOLDER_VARIABLE
from metricparity.cases.reader import bundled_corpus, read_cases
from metricparity.environments.spec import parse_libraries
from metricparity.running.pipeline import run_in
from metricparity.running.session import Options, open_session
from tests.support import SUPPORTED

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

# A background job ignores Ctrl-C, and would pass that on to the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """In parallel, one process starts the libraries, and a file's tests share their fixtures."""
    starters = {item.path for item in items if "session" in item.fixturenames}
    for item in items:
        group = "libraries" if item.path in starters else item.path.stem
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(scope="session", autouse=True)
def _no_hub():
    """Points evaluate at a closed local port, so that no test depends on the real Hub."""
    with socket.socket() as closed, pytest.MonkeyPatch.context() as patch:
        closed.bind(("127.0.0.1", 0))
        patch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{closed.getsockname()[1]}")
        if folder := os.environ.get(FOLDER_VARIABLE):
            patch.setenv(FOLDER_VARIABLE, str(Path(folder).absolute()))
        yield


@pytest.fixture(scope="session")
def corpus():
    return read_cases([bundled_corpus()])


@pytest.fixture(scope="session")
def session():
    """Every supported library version, each with its worker running."""
    with open_session(parse_libraries(SUPPORTED), Options()) as running:
        yield running


@pytest.fixture(scope="session")
def corpus_run(session, corpus):
    return run_in(session, corpus)


@pytest.fixture
def write(tmp_path):
    def write(text, name="cases.yaml"):
        path = tmp_path / name
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write


@pytest.fixture
def cli(tmp_path):
    def cli(*arguments, **variables):
        command = [sys.executable, "-m", "metricparity", *map(str, arguments)]
        variables = {**os.environ, **{name: str(value) for name, value in variables.items()}}
        return subprocess.run(
            command, capture_output=True, encoding="utf-8", cwd=tmp_path, env=variables, check=False
        )

    return cli
