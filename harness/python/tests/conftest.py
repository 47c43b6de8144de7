"""These tests run on the installed package: `pip install .`, then `pytest harness/python/tests`."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
sys.path.insert(0, str(ROOT / "examples/python"))


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PARLOUR_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def chomp_file():
    return Path(shutil.copy(ROOT / "examples/python/chomp.py", "."))


@pytest.fixture
def command():
    """Runs the package's `parlour` command, and asserts its exit code."""

    def run(*arguments, code=0):
        program = Path(sys.executable).with_name("parlour")
        done = subprocess.run([program, *arguments], capture_output=True, text=True)
        assert done.returncode == code, done.stdout + done.stderr
        return done

    return run
