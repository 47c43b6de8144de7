"""The report and the explorers, in Chromium. SCREENSHOTS names a folder for pictures."""

import csv
import json
import os
import shlex
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

HOSTILE = "</script><img src=x onerror=alert(1)>"
MOVE_NAMES = "[...document.querySelectorAll('#moves button')].map((one) => one.firstChild.data)"
PHONE = {"width": 360, "height": 740}
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert program, "install Chromium, or name it in CHROMIUM"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def page(browser):
    """A page that fails its test if it meets an error, raises an alert or asks for another file."""
    page = browser.new_page(viewport={"width": 1100, "height": 800})
    faults = []
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("console", lambda message: faults.append(message.text))
    page.on(
        "request", lambda request: request.is_navigation_request() or faults.append(request.url)
    )
    yield page
    page.close()
    assert faults == []


def keep(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}.png")


def fits_the_width(page):
    too_wide = "(one) => one.scrollWidth > one.clientWidth"
    return not page.evaluate(
        f"[document.documentElement, ...document.querySelectorAll('dialog')].some({too_wide})"
    )


def play(parlour, folder, games, engines, rounds, settings=""):
    entries = "".join(
        f"[[engine]]\nname = {json.dumps(name)}\nspec = '{spec}'\n" for name, spec in engines
    )
    (folder / "t.toml").write_text(
        f"games = {json.dumps(games)}\nrounds = {rounds}\n{settings}\n{entries}"
    )
    parlour(folder, "tournament", "t.toml", "--out", "out")
    # The page must stand alone.
    alone = shutil.copy(folder / "out/report.html", folder / "mailed.html")
    with open(folder / "out/games.csv", encoding="utf-8-sig") as file:
        return Path(alone).as_uri(), list(csv.DictReader(file))


def test_a_cell_leads_to_its_games_and_each_move_shows_what_analyse_says(parlour, page, tmp_path):
    engines = [(HOSTILE, "random"), ("uct", "uct:iterations=30"), ("perfect", "perfect")]
    address, games = play(
        parlour, tmp_path, ["hex:size=3", "boxes:size=2"], engines, 3, "openings = { random = 1 }"
    )
    page.goto(address)
    expect(page.get_by_text("This page holds every game.")).to_be_visible()
    keep(page, "report")
    losing_moves = 0
    for place, game in enumerate(["hex:size=3", "boxes:size=2"]):
        page.locator(f'.lead[data-game="{place}"][data-engines="2 0"]').click()
        expect(page.locator("#pair")).to_have_text(f"perfect against {HOSTILE} at {game}")
        theirs = [
            (number, row)
            for number, row in enumerate(games, 1)
            if row["game"] == game and "uct" not in row.values()
        ]
        expect(page.locator("#games button")).to_have_count(len(theirs))
        for number, row in theirs:
            expect(page.locator("#games [aria-current]")).to_contain_text(
                f"#{number} round {row['round']}: {row['first']} first"
            )
            truth = json.loads(
                parlour(tmp_path, "analyse", "out", "--number", str(number), "--json")
            )["moves"]
            labels = [
                f"{move['value'][0].upper()}{abs(move.get('margin') or 0) or move['plies'] or ''}"
                for move in truth
            ]
            assert page.locator("#moves b").all_inner_texts() == labels[1:]
            if row["losing_ply"]:
                losing_moves += 1
                losing = f"{row['losing_ply']}. {row['losing_move']}"
                expect(page.locator("#moves .losing")).to_contain_text(f"{losing}??")
                page.keyboard.press("l")
                expect(page.locator("#status")).to_contain_text(f"{losing} by {HOSTILE}: a loss")
                keep(page, f"losing-move-{place}")
            else:
                expect(page.locator("#moves .losing")).to_have_count(0)
            page.keyboard.press("ArrowDown")
        page.keyboard.press("Escape")
        expect(page.locator("#viewer")).to_be_hidden()
    assert losing_moves >= 2


def test_the_keyboard_replays_a_game_on_the_board(parlour, page, tmp_path):
    address, games = play(parlour, tmp_path, ["hex:size=7"], [("a", "random"), ("b", "random")], 1)
    page.goto(address)
    page.locator(".lead").first.focus()
    page.keyboard.press("Enter")
    plies = int(games[0]["plies"])
    for key, stones in [
        ("ArrowRight", 1),
        ("ArrowRight", 2),
        ("ArrowLeft", 1),
        ("End", plies),
        ("ArrowRight", plies),
        ("Home", 0),
    ]:
        page.keyboard.press(key)
        expect(page.locator("#board circle[fill]")).to_have_count(stones)
    page.locator("#moves button").nth(2).click()
    # An empty cell shows its name.
    taken = {f"{column}{row}" for column in "abcdefg" for row in range(1, 8)} - set(
        page.locator("#board text").all_text_contents()
    )
    assert taken == set(games[0]["moves"].split()[:3])


def test_every_game_is_drawn_and_fits_a_phone(parlour, page, tmp_path):
    listed = json.loads(parlour(tmp_path, "list", "--json"))
    names = [game["name"] for game in listed["games"]]
    # The puzzles come last, and most have one player.
    names[names.index("weighing") :] = ["morra", "mastermind", "battleships"]
    address, _ = play(
        parlour,
        tmp_path,
        names,
        [("W" * 60, "random"), ("b", "random")],
        1,
        "grade = false\nply_limit = 60",
    )
    page.set_viewport_size(PHONE)
    page.goto(address)
    assert fits_the_width(page)
    keep(page, "phone-report")
    for place, name in enumerate(names):
        page.locator(f'.lead[data-game="{place}"]').first.click()
        start = page.locator("#board svg").inner_html()
        page.locator("#end").click()
        page.locator("#back").click()
        assert page.locator("#board svg").inner_html() != start, name
        assert page.locator("#board :is(path, circle)").count() > 0, name
        assert fits_the_width(page), name
        keep(page, f"phone-{name}")
        page.locator("#close").click()


def test_a_large_run_shows_a_stated_sample_with_its_rare_results(parlour, page, tmp_path):
    engines = [("perfect", "perfect"), ("random", "random")]
    address, games = play(parlour, tmp_path, ["nim:heaps=1-2-4"], engines, 10_000)
    upsets = [row for row in games if (row["first"], row["result"]) == ("random", "1-0")]
    assert 0 < len(upsets) < 500
    page.goto(address)
    expect(page.get_by_text("This page holds a sample, 4,000 of the 20,000 games")).to_be_visible()
    page.locator(".lead").first.click()
    expect(page.locator("#held")).to_contain_text("4,000 of their 20,000 games")
    assert page.locator("#games").inner_text().count("random wins") == len(upsets)


def explore(parlour, page, folder, *arguments):
    parlour(folder, "table", *arguments, "--out", "explorer.html")
    page.goto((folder / "explorer.html").as_uri())


def test_the_explorer_values_each_reply_as_solve_does(parlour, page, tmp_path):
    explore(parlour, page, tmp_path, "tictactoe")
    expect(page.get_by_text("every position that its moves lead to: 5,478 in all")).to_be_visible()
    line = []
    for move in ["a1", "b1", "b2", "c3"]:
        page.locator(".badge", has_text=move).click()
        line.append(move)
        truth = json.loads(
            parlour(
                tmp_path, "solve", "tictactoe", "--moves", " ".join(line), "--each-move", "--json"
            )
        )
        labels = {
            f"{one['move']}{one['value'][0].upper()}{one['plies'] or ''}" for one in truth["moves"]
        }
        assert {
            text.removeprefix("★ ") for text in page.locator("#moves button").all_text_contents()
        } == labels
        expect(page.locator("#status")).to_contain_text(
            f"{truth['to_move']} player is to move: a {truth['value']}"
        )
    keep(page, "explorer")
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    expect(page.locator("#status")).to_have_text("The game is over: the first player wins.")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#status")).to_contain_text("a win in 1 ply")
    page.locator("#line button").first.click()
    expect(page.locator("#moves button")).to_have_count(8)


def test_a_large_explorer_states_its_sample_and_holds_the_best_line(parlour, page, tmp_path):
    page.set_viewport_size(PHONE)
    explore(parlour, page, tmp_path, "teeko:patterns=58")
    expect(page.get_by_text("a sample of 6,000 positions: all within 2 plies")).to_be_visible()
    expect(page.locator("#moves .win")).to_have_text(["★ c3W13"])
    assert fits_the_width(page)
    keep(page, "phone-explorer")
    for _ in range(13):
        page.locator("#best").click()
    expect(page.locator("#status")).to_have_text("The game is over: the first player wins.")
    page.keyboard.press("Home")
    while not page.locator("#moves .beyond").count():
        page.locator("#moves button").last.click()
    keep(page, "phone-explorer-edge")
    status = page.locator("#status").inner_text()
    go_on(parlour, page, tmp_path)
    expect(page.locator("#status")).to_have_text(status)
    expect(page.locator("#moves .beyond")).to_have_count(0)


def go_on(parlour, page, folder):
    parlour(folder, *shlex.split(page.locator("#command").inner_text())[1:])
    page.goto((folder / "more.html").as_uri())


def test_a_search_gives_an_explorer_of_some_depth(parlour, page, tmp_path):
    explore(parlour, page, tmp_path, "hex:size=5", "--depth=1", "--symmetry")
    expect(page.locator("#moves button")).to_have_count(13)
    page.locator(".badge", has_text="c3").click()
    go_on(parlour, page, tmp_path)
    expect(page.locator("#status")).to_have_text("The second player is to move: a loss.")
    expect(page.locator("#moves .loss:not(.beyond)")).to_have_count(12)


def test_a_clicked_line_of_sprouts_keeps_its_numbers_and_its_picture(parlour, page, tmp_path):
    explore(parlour, page, tmp_path, "sprouts:spots=2")
    for walk in range(6):
        page.keyboard.press("Home")
        line = []
        while moves := [text.removeprefix("★ ") for text in page.evaluate(MOVE_NAMES)]:
            line.append(moves[walk % len(moves)])
            page.locator("#moves button").nth(walk % len(moves)).click()
        end = parlour(tmp_path, "solve", "sprouts:spots=2", "--moves", " ".join(line), "--json")
        assert json.loads(end)["plies"] == 0
        expect(page.locator("#board text")).to_have_count(2 + len(line))
    keep(page, "sprouts")


def test_a_puzzle_unfolds_reply_by_reply(parlour, page, tmp_path):
    explore(parlour, page, tmp_path, "weighing")
    answers = page.locator(".outline p")
    expect(answers).to_have_count(24)
    expect(answers.first).to_be_hidden()
    for level in (1, 2):
        page.locator("summary").nth(level).click()
    expect(answers.first).to_be_visible()
    keep(page, "outline")


def test_the_command_to_go_on_keeps_the_side_to_move(parlour, page, tmp_path):
    for game in ("daisy:petals=7", "sprouts:spots=3"):
        explore(parlour, page, tmp_path, game, "--depth=1")
        for _ in range(3):
            page.locator("#best").click()
            status = page.locator("#status").inner_text()
            go_on(parlour, page, tmp_path)
            expect(page.locator("#status")).to_have_text(status)
