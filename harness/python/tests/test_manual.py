"""The manual's Python, and the worked example."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_code_of_a_page_runs(root, page, command):
    """In order. A block that begins with a file's name in a comment is also saved as that file."""
    blocks = re.findall(r"^```(python|shell)\n(.*?)^```", (root / page).read_text(), re.M | re.S)
    assert blocks
    names = {"__name__": "reader"}
    for language, code in blocks:
        if file := re.match(r"# (\w+\.py)\n", code):
            Path(file[1]).write_text(code)
        if language == "python":
            exec(code, names)
        else:
            for line in code.splitlines():
                command(*shlex.split(line, comments=True)[1:])


def test_the_worked_example_learns(root):
    output = subprocess.check_output(
        [sys.executable, root / "examples/python/train_teeko.py", "out"], text=True
    )
    shares = [float(share) for share in re.findall(r"([\d.]+)% mistakes", output)]
    assert len(shares) == 3 and shares[0] > shares[1] > shares[2] and shares[2] < 0.7 * shares[0]
    assert (
        Path("out/error.png").read_bytes().startswith(b"\x89PNG")
        and Path("out/report.html").exists()
    )


def test_the_stubs_are_those_of_the_module():
    subprocess.run([sys.executable, "-m", "mypy.stubtest", "parlour._native"], check=True)
