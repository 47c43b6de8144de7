"""Tests that need other programs. PARLOUR names the binary; the default is the debug build."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[4]


@pytest.fixture(scope="session")
def parlour(tmp_path_factory):
    """Runs the binary in a folder, and returns what it printed."""
    program = Path(os.environ.get("PARLOUR", ROOT / "target/debug/parlour")).resolve()
    cache = tmp_path_factory.mktemp("cache")

    def run(folder, *arguments, code=0):
        environment = {**os.environ, "PARLOUR_CACHE": str(cache)}
        done = subprocess.run(
            [program, *arguments],
            cwd=folder,
            env=environment,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == code, done.stderr
        return done.stdout

    return run
