"""The live pages, in Chromium."""

import json

import pytest
from pages import at_both_widths, click_a_move, fits_the_width, keep, line_of
from playwright.sync_api import expect


def settle(page):
    expect(page.locator("#moves")).to_have_attribute("aria-busy", "false", timeout=60_000)


def serve(start, page, *arguments):
    page.goto(start("serve", *arguments).stdout.readline().strip())


@at_both_widths
@pytest.mark.parametrize("game", ["nim", "daisy", "teeko", "hex:size=5", "sprouts:spots=4"])
def test_a_whole_game_against_an_engine_by_clicks(parlour, start, page, tmp_path, game, size):
    page.set_viewport_size(size)
    serve(start, page, game, "--engine=uct:iterations=20", "--seed=3", "--time-limit=60s")
    # Each time the person has the side that need not lose.
    side = "first" if game == "daisy" else "second"
    page.locator("#side").select_option(side)
    page.locator("#engine").select_option("uct:iterations=20")
    while True:
        settle(page)
        if not page.locator("#moves button").count():
            break
        keep(page, f"serve-{game.split(':')[0]}")
        click_a_move(page)
    moves = " ".join(line_of(page))
    analysis = json.loads(parlour(tmp_path, "analyse", game, "--moves", moves, "--json"))
    assert analysis["result"] == ("0-1" if side == "first" else "1-0")
    assert not any(move["mistake"] for move in analysis["moves"] if move["player"] != side)
    assert fits_the_width(page)


def test_any_line_of_sprouts_can_be_drawn_and_its_choices_are_pictured(start, page):
    serve(start, page, "sprouts:spots=4")
    for spot in ("3", "4", "2", "2"):
        settle(page)
        box = page.locator("#board > svg > text", has_text=spot).bounding_box()
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(page.locator(".choices svg")).to_have_count(page.locator(".choices button").count() - 1)
    keep(page, "serve-choices")
    page.locator(".choices button", has_text="2(6)2[1]").click()
    assert line_of(page) == ["3(5)4", "2(6)2[1]"]


def test_a_game_beyond_the_solver_can_still_be_played(start, page):
    serve(start, page, "hex:size=11", "--time-limit=300ms")
    expect(page.locator("#status")).to_contain_text("did not value every move")
    expect(page.locator("#moves b")).to_have_count(0)
    page.locator("#values").uncheck()
    page.locator("#engine").select_option("random")
    click_a_move(page)
    expect(page.locator("#line button")).to_have_count(2)
    page.go_back()
    expect(page.locator("#line [aria-current]")).to_have_count(0)
    expect(page.locator("#line button")).to_have_count(2)


@at_both_widths
def test_the_standings_follow_a_run(parlour, start, page, tmp_path, size):
    def play(rounds):
        engines = "engine = [{ spec = 'random' }, { spec = 'perfect' }]"
        (tmp_path / "t.toml").write_text(f"games = ['nim']\nrounds = {rounds}\n{engines}")
        parlour(tmp_path, "tournament", "t.toml", "--out", "out")

    play(2)
    page.set_viewport_size(size)
    serve(start, page, "out")
    games = page.locator("table").first.locator("tbody tr").first
    column = page.locator("table").first.locator("th").all_inner_texts().index("Games")
    expect(games.locator("td").nth(column)).to_have_text("4")
    play(7)
    expect(games.locator("td").nth(column)).to_have_text("14", timeout=20_000)
    keep(page, "serve-run")
    page.locator("td .lead").first.click()
    expect(page.locator("#games button")).to_have_count(14)
