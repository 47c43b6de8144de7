"""The explorers that `table` writes, in Chromium."""

import json
import math
import re
import shlex

import pytest
from pages import PHONE, at_both_widths, click_a_move, fits_the_width, keep, line_of, on_screen
from playwright.sync_api import expect

MOVE_NAMES = "[...document.querySelectorAll('#moves button')].map((one) => one.firstChild.data)"
SPOTS = """[...document.querySelectorAll('#board > svg > text')].map((one) => {
  const { x, y, width, height } = one.getBoundingClientRect();
  return [x + width / 2, y + height / 2 + scrollY];
})"""
# The positions, reached by the first player's starred moves and any replies, where he is stuck.
DEAD_ENDS = """() => {
  const reached = new Set([0]);
  let stuck = 0;
  for (const number of reached) {
    const { turn, moves } = readPlace(data, number);
    const held = moves.filter((move) => !move.isBeyond && (turn === 1 || move.isBest));
    stuck += turn === 1 ? held.length < moves.length : moves.length > 0 && held.length === 0;
    held.forEach((move) => reached.add(move.target));
  }
  return stuck;
}"""


def explore(parlour, page, folder, *arguments):
    parlour(folder, "table", *arguments, "--out", "explorer.html")
    page.goto("about:blank")
    page.goto((folder / "explorer.html").as_uri())
    return page.url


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
            re.compile(f"{truth['to_move']} player .* to move: a {truth['value']}")
        )
    keep(page, "explorer")
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    expect(page.locator("#status")).to_have_text("The game is over: the first player (black) wins.")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#status")).to_contain_text("a win in 1 ply")
    page.locator("#line button").first.click()
    expect(page.locator("#moves button")).to_have_count(8)


def test_a_large_explorer_holds_a_whole_strategy_and_says_where_it_ends(parlour, page, tmp_path):
    page.set_viewport_size(PHONE)
    address = explore(parlour, page, tmp_path, "teeko:patterns=58")
    expect(page.locator("h1")).to_have_text("Advanced Teeko on 5x5")
    expect(page.get_by_text("a whole winning strategy of the first player")).to_be_visible()
    expect(page.locator("#moves .win")).to_have_text(["★ c3W13"])
    assert fits_the_width(page)
    keep(page, "explorer-teeko")
    assert page.evaluate(DEAD_ENDS) == 0
    page.goto(f"{address}#moves=c3+b2+d2+b4")
    for _ in range(9):
        page.locator("#best").click()
    expect(page.locator("#status")).to_have_text("The game is over: the first player (black) wins.")
    page.keyboard.press("Home")
    while not page.locator("#moves .beyond").count():
        page.locator("#moves button").last.click()
    status, line = page.locator("#status").inner_text(), line_of(page)
    page.locator("#moves .beyond").first.click()
    expect(page.locator("#notice")).to_contain_text("leads beyond this page")
    assert line_of(page) == line
    keep(page, "explorer-edge")
    go_on(parlour, page, tmp_path)
    expect(page.locator("#status")).to_have_text(status)


@at_both_widths
@pytest.mark.parametrize(
    "game",
    ["nim", "daisy:petals=9", "hex:size=3", "sprouts:spots=2", "boxes:size=2", "tactix:size=3"],
)
def test_a_whole_game_by_clicks_on_the_board(parlour, page, tmp_path, game, size):
    page.set_viewport_size(size)
    explore(parlour, page, tmp_path, game)
    value = json.loads(parlour(tmp_path, "solve", game, "--json"))["value"]
    controls = "document.querySelector('#best').getBoundingClientRect().top + scrollY"
    place = page.evaluate(controls)
    while page.locator("#moves button").count():
        click_a_move(page)
        assert page.evaluate(controls) == place
        assert page.locator("#board [stroke='#D55E00']").count() > 0
        if len(line_of(page)) == (10 if game.startswith("boxes") else 2):
            keep(page, f"clicks-{game.split(':')[0]}")
    winner = "first" if value == "win" else "second"
    expect(page.locator("#status")).to_contain_text(f"The game is over: the {winner} player")
    moves = " ".join(line_of(page))
    analysis = json.loads(parlour(tmp_path, "analyse", game, "--moves", moves, "--json"))
    assert analysis["result"] == {"first": "1-0", "second": "0-1"}[winner]
    assert fits_the_width(page)
    if game.startswith("boxes"):
        expect(page.locator("#board circle[r='25']")).to_have_count(4)


def test_clicks_and_drags_name_the_moves_that_they_touch(parlour, page, tmp_path):
    def act(*points, drag=False):
        for place, point in enumerate(points):
            page.mouse.move(*on_screen(page, point))
            if not drag or place == 0:
                page.mouse.down()
            if not drag or place == 1:
                page.mouse.up()
        return line_of(page)[-1]

    explore(parlour, page, tmp_path, "coins", "--moves", "a1 b1 c1 a2 b3 c3")
    assert act([100, 200], [100, 100]) == "b3-b2"
    assert act([200, 200], [200, 100], drag=True) == "c3-c2"
    explore(parlour, page, tmp_path, "nim")
    assert act([80, 180]) == "3:4"
    explore(parlour, page, tmp_path, "octal:heaps=7")
    assert act([320, 0], [400, 0]) == "1:2:1"
    explore(parlour, page, tmp_path, "boxes:size=1")
    assert act([100, 50]) == "b1-b2"
    assert act([100, 0], [0, 0], drag=True) == "a1-b1"
    explore(parlour, page, tmp_path, "hex:size=2,swap=true")
    assert act([0, 0], [0, 0]) == "swap"
    explore(parlour, page, tmp_path, "tictactoe", "--symmetry")
    assert act([200, 200]) == "a1"
    expect(page.locator("#notice")).to_contain_text("By symmetry")


def test_the_address_holds_the_line_and_a_double_click_makes_one_move(parlour, page, tmp_path):
    explore(parlour, page, tmp_path, "daisy:petals=7")
    page.locator(".badge").first.dblclick()
    page.locator("#moves button").first.dblclick()
    page.locator("#best").dblclick()
    line = line_of(page)
    assert len(line) == 3
    page.reload()
    assert line_of(page) == line
    page.go_back()
    assert line_of(page) == line[:2]
    page.locator("#back").click()
    page.reload()
    assert line_of(page) == line[:1]
    page.keyboard.press("End")
    assert line_of(page) == line
    page.goto(page.url.split("#")[0] + "#moves=1+nonsense")
    expect(page.locator("#notice")).to_contain_text("no move 2. nonsense")
    assert line_of(page) == ["1"]


def go_on(parlour, page, folder):
    parlour(folder, *shlex.split(page.locator("#command").inner_text())[1:])
    page.goto("about:blank")
    page.goto((folder / "more.html").as_uri())


def test_a_search_gives_an_explorer_of_some_depth(parlour, page, tmp_path):
    explore(parlour, page, tmp_path, "hex:size=5", "--depth=1", "--symmetry")
    expect(page.locator("#moves button")).to_have_count(13)
    page.locator(".badge", has_text="c3").click()
    go_on(parlour, page, tmp_path)
    expect(page.locator("#status")).to_have_text("The second player (white) is to move: a loss.")
    expect(page.locator("#moves .loss:not(.beyond)")).to_have_count(12)


def test_a_clicked_line_of_sprouts_keeps_its_numbers_and_its_spots(parlour, page, tmp_path):
    explore(parlour, page, tmp_path, "sprouts:spots=2")
    for walk in range(6):
        page.keyboard.press("Home")
        line, spots = [], []
        while moves := [text.removeprefix("★ ") for text in page.evaluate(MOVE_NAMES)]:
            before, spots = spots, page.evaluate(SPOTS)
            assert all(math.dist(old, new) < 5 for old, new in zip(before, spots, strict=False))
            line.append(moves[walk % len(moves)])
            page.locator("#moves button").nth(walk % len(moves)).click()
        end = parlour(tmp_path, "solve", "sprouts:spots=2", "--moves", " ".join(line), "--json")
        assert json.loads(end)["plies"] == 0
        expect(page.locator("#board > svg > text")).to_have_count(2 + len(line))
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
