"""The report and its viewer, in Chromium."""

import csv
import json
import re
import shutil
from pathlib import Path

from pages import PHONE, at_both_widths, fits_the_width, keep
from playwright.sync_api import expect

HOSTILE = "</script><img src=x onerror=alert(1)>"
FIVE_GAMES = ["nim", "daisy", "teeko", "hex:size=5", "sprouts:spots=4"]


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
            marked = ["??" in text for text in page.locator("#moves button").all_inner_texts()]
            assert marked[1:] == [move["mistake"] for move in truth[1:]]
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
    page.locator("td .lead").first.focus()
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
    names[names.index("weighing") :] = [
        "morra",
        "mastermind",
        "battleships",
        "eleusis",
        "crossword",
    ]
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
    keep(page, "report")
    for place, name in enumerate(names):
        page.locator(f'.lead[data-game="{place}"]').first.click()
        start = page.locator("#board svg").inner_html()
        page.locator("#end").click()
        page.locator("#back").click()
        assert page.locator("#board svg").inner_html() != start, name
        assert page.locator("#board :is(path, circle)").count() > 0, name
        assert fits_the_width(page), name
        keep(page, f"viewer-{name}")
        page.locator("#close").click()


def test_a_large_run_shows_a_stated_sample_with_its_rare_results(parlour, page, tmp_path):
    engines = [("perfect", "perfect"), ("random", "random")]
    address, games = play(parlour, tmp_path, ["nim:heaps=1-2-4"], engines, 10_000)
    upsets = [row for row in games if (row["first"], row["result"]) == ("random", "1-0")]
    assert 0 < len(upsets) < 500
    page.goto(address)
    expect(page.get_by_text("This page holds a sample, 4,000 of the 20,000 games")).to_be_visible()
    page.locator("td .lead").first.click()
    expect(page.locator("#held")).to_contain_text("4,000 of their 20,000 games")
    assert page.locator("#games").inner_text().count("random wins") == len(upsets)


@at_both_widths
def test_every_mistake_has_a_link_and_shows_a_move_that_keeps_the_value(
    parlour, page, tmp_path, size
):
    games = [*FIVE_GAMES, "boxes:size=2"]
    address, rows = play(parlour, tmp_path, games, [("a", "random"), ("b", "random")], 2)
    page.set_viewport_size(size)
    shown = set()
    for number, row in enumerate(rows, 1):
        analysis = json.loads(parlour(tmp_path, "analyse", "out", f"--number={number}", "--json"))
        for move in [move for move in analysis["moves"] if move["mistake"]][:1]:
            page.goto(f"{address}#game={number}&ply={move['ply']}")
            expect(page.locator("#status")).to_contain_text(f"{move['ply']}. {move['move']} by")
            expect(page.locator("#board .better > *").first).to_be_attached()
            better = re.search(r"Better was (\S+), in blue", page.locator("#status").inner_text())[
                1
            ]
            line = " ".join([*row["moves"].split()[: move["ply"] - 1], better])
            judged = json.loads(
                parlour(tmp_path, "analyse", row["game"], "--moves", line, "--json")
            )
            assert judged["moves"][-1]["value"] == move["before"]["value"]
            assert fits_the_width(page)
            shown.add(row["game"])
            keep(page, f"better-{row['game'].split(':')[0]}")
    assert shown == set(games)


def test_games_are_filtered_found_and_linked_on_a_small_laptop(parlour, page, tmp_path):
    address, rows = play(
        parlour, tmp_path, ["teeko"], [("a", "random"), ("b", "uct:iterations=300")], 10
    )
    page.set_viewport_size({"width": 1280, "height": 600})
    page.goto(address)
    page.get_by_text("All games").first.click()
    page.locator("#filter").select_option("The second player wins")
    wanted = [f"#{number}" for number, row in enumerate(rows, 1) if row["result"] == "0-1"]
    assert [text.split()[0] for text in page.locator("#games button").all_inner_texts()] == wanted
    page.locator("#number").fill("17")
    page.locator("#losing").click()
    ply = rows[16]["losing_ply"]
    assert page.url.endswith(f"#game=17&ply={ply}")
    page.reload()
    expect(page.locator("#status")).to_contain_text(f"{ply}. {rows[16]['losing_move']} by")
    for part in ("#status", "#board", "#forward"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    keep(page, "laptop")
    page.go_back()
    expect(page.locator("#viewer")).to_be_hidden()
    page.goto(f"{address}#game=21")
    expect(page.locator("#held")).to_have_text("No game 21 has been played.")


def test_a_wide_table_says_that_it_scrolls_and_keeps_its_names(parlour, page, tmp_path):
    engines = [(f"engine number {number}", "random") for number in range(5)]
    address, _ = play(parlour, tmp_path, ["nim"], engines, 1)
    page.goto(address)
    hint = page.get_by_text("This table scrolls sideways").first
    expect(hint).to_be_hidden()
    page.set_viewport_size(PHONE)
    expect(hint).to_be_visible()
    table = page.locator(".wide").first
    table.evaluate(
        "(table) => { table.scrollIntoView({block: 'center'}); table.scrollLeft = 9999; }"
    )
    expect(table.locator("td.name").first).to_be_in_viewport(ratio=0.99)
    expect(table.locator("td").first).not_to_be_in_viewport()
    keep(page, "table")


def test_greedy_beats_random_with_the_systems_word_list(parlour, tmp_path):
    _, games = play(
        parlour, tmp_path, ["crossword"], [("greedy", "greedy"), ("random", "random")], 50
    )
    won = [row for row in games if row["result"] == ("1-0" if row["first"] == "greedy" else "0-1")]
    assert len(games) == 100 and len(won) >= 95
