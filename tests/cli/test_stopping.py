import subprocess
import sys

import pytest

COMMAND = """
import _thread, signal, time
from metricparity import cli

def stop(*_):
    signal.raise_signal(signal.{name})

class Named:
    __set_name__ = stop

class Finalised:
    __del__ = stop

class Slow:
    # As on a busy machine, the hook is still running when the signal comes again.
    def __del__(self):
        start = _thread.start_new_thread
        _thread.start_new_thread = lambda *given: (start(*given), time.sleep(0.05 * next(once, 0)))
        stop()

once = iter([1])

@cli.app.command()
def wait():
    {statement}
    for _ in range(2000):
        time.sleep(0.01)

cli.main()
"""


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
@pytest.mark.parametrize(
    "statement",
    ["stop()", "exec('stop()')", "type('A', (), {'a': Named()})", "Finalised()", "Slow()"],
)
def test_a_signal_ends_the_command_quietly_wherever_it_lands(tmp_path, name, statement):
    (tmp_path / "command.py").write_text(COMMAND.format(name=name, statement=statement))
    done = subprocess.run(
        [sys.executable, "-m", "command", "wait"], cwd=tmp_path, capture_output=True, check=False
    )
    assert (done.returncode, done.stderr) == (130, b"")
