import subprocess
import sys

import pytest

COMMAND = """
import signal, time
from metricparity import cli

def stop(*_):
    signal.raise_signal(signal.{name})

class Named:
    __set_name__ = stop

class Finalised:
    __del__ = stop

@cli.app.command()
def wait():
    {statement}
    for _ in range(2000):
        time.sleep(0.01)

cli.main()
"""


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
@pytest.mark.parametrize(
    "statement", ["stop()", "exec('stop()')", "type('A', (), {'a': Named()})", "Finalised()"]
)
def test_a_signal_ends_the_command_quietly_wherever_it_lands(tmp_path, name, statement):
    (tmp_path / "command.py").write_text(COMMAND.format(name=name, statement=statement))
    done = subprocess.run(
        [sys.executable, "-m", "command", "wait"], cwd=tmp_path, capture_output=True, check=False
    )
    assert (done.returncode, done.stderr) == (130, b"")
