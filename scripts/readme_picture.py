"""Remakes docs/report.png from the built-in tournament. It needs playwright and Chromium.

Usage: readme_picture.py PARLOUR
"""

import csv
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

PICTURE = Path(__file__).resolve().parent.parent / "docs/report.png"


def pictured_game(run: Path) -> tuple[int, str]:
    """The number and the losing ply of the first short game of Teeko that a slide loses."""
    with open(run / "games.csv", encoding="utf-8-sig") as file:
        return next(
            (number, row["losing_ply"])
            for number, row in enumerate(csv.DictReader(file), 1)
            if row["game"] == "teeko" and "-" in row["losing_move"] and int(row["plies"]) < 24
        )


def main(parlour: str) -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        subprocess.run([parlour, "tournament", "--out", folder], check=True, capture_output=True)
        number, ply = pictured_game(Path(folder))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1000, "height": 720})
        page.goto(f"{Path(folder).as_uri()}/report.html#game={number}&ply={ply}")
        page.locator("#viewer").screenshot(path=PICTURE)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
