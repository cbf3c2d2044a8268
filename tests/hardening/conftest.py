import json
import os
import subprocess
import sys
import time

import psutil
import pytest

from tests.support import python_of

MARK = "METRICPARITY_TEST_MARK"


class Commands:
    """Starts commands, and knows their descendants by a variable that those inherit."""

    def __init__(self, folder):
        self.folder, self.scratch = folder, folder / "scratch"
        self.scratch.mkdir()

    def start(self, *arguments, within=(), **variables):
        variables = {MARK: self.folder, "TMPDIR": self.scratch, **variables}
        return subprocess.Popen(
            [*map(str, (*within, sys.executable, "-m", "metricparity", *arguments))],
            env={**os.environ, **{name: str(value) for name, value in variables.items()}},
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def run(self, *arguments, **options):
        return self.finish(self.start(*arguments, **options))

    def finish(self, process):
        out, err = process.communicate(timeout=300)
        assert "Traceback" not in err, err
        return subprocess.CompletedProcess(process.args, process.returncode, out, err)

    def record(self, *arguments, **options):
        done = self.run(*arguments, "--format", "json", **options)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def left_behind(self, patience=0):
        deadline = time.monotonic() + patience
        while (left := self._alive()) and time.monotonic() < deadline:
            time.sleep(0.1)
        return left

    def _alive(self):
        found = psutil.process_iter(["environ", "cmdline"])
        return [
            p.info["cmdline"]
            for p in found
            if (p.info["environ"] or {}).get(MARK) == str(self.folder)
        ]


@pytest.fixture
def commands(tmp_path):
    python_of("scikit-learn")
    return Commands(tmp_path)
