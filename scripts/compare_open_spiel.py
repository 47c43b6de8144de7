"""Play seeded random games in Parlour and in OpenSpiel, and compare them at every step.

The legal moves, the side to move and the result must agree. docs/games.md lists the
differences that are intended; each has its place below.
"""

import argparse
import random
import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyspiel  # type: ignore[import-not-found, unused-ignore]

State = Any
Moves = dict[str, list[int]]

MORRIS_POINTS = "a1 d1 g1 b2 d2 f2 c3 d3 e3 a4 b4 c4 e4 f4 g4 c5 d5 e5 b6 d6 f6 a7 d7 g7".split()  # noqa: SIM905
MORRIS_TURN_LIMIT = 200
RESULTS = {1: "p1win", 0: "draw", -1: "p2win"}


def numbers(text: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", text)]


def cell(row: int, column: int) -> str:
    return f"{chr(ord('a') + column)}{row + 1}"


def spelled(spell: Callable[[str], str]) -> Callable[[State], Moves]:
    return lambda state: {spell(state.action_to_string(a)): [a] for a in state.legal_actions()}


def line(text: str) -> str:
    _, row, column = numbers(text)
    end = cell(row, column + 1) if "h" in text else cell(row + 1, column)
    return f"{cell(row, column)}-{end}"


def morris_moves(state: State) -> Moves:
    """OpenSpiel takes the man in a second action."""

    def spell(state: State, action: int) -> str:
        return "-".join(MORRIS_POINTS[point] for point in numbers(state.action_to_string(action)))

    moves: Moves = {}
    for action in state.legal_actions():
        child, text = state.child(action), spell(state, action)
        if child.current_player() == state.current_player():
            moves |= {f"{text}x{spell(child, a)}": [action, a] for a in child.legal_actions()}
        else:
            moves[text] = [action]
    return moves


def morris_referee(positions: list[str]) -> str | None:
    """OpenSpiel calls a long game a draw."""
    return "draw" if len(positions) > MORRIS_TURN_LIMIT else None


def oware_referee(positions: list[str]) -> str | None:
    """OpenSpiel ends the game at the first repetition; each side takes the seeds on its side."""
    if positions[-1] not in positions[:-1]:
        return None
    rows, _, stores = positions[-1].split(":")
    x, o = (sum(numbers(row)) + n for row, n in zip(rows.split("/"), numbers(stores), strict=True))
    return RESULTS[(x > o) - (x < o)]


@dataclass
class Pair:
    ours: str
    theirs: str
    moves: Callable[[State], Moves]
    referee: Callable[[list[str]], str | None] = lambda _: None


HEAPS = spelled(lambda text: "{}:{}".format(*numbers(text)))
CELLS = spelled(lambda text: cell(*numbers(text)))
PLAIN = spelled(str)
PAIRS = [
    Pair("nim:heaps=3-4-5", "nim(pile_sizes=3;4;5,is_misere=false)", HEAPS),
    Pair("nim:heaps=1-3-5-7,misere=true", "nim", HEAPS),
    Pair("hex:size=7,swap=true", "hex(board_size=7,swap=true)", PLAIN),
    Pair("hex:size=5x3", "hex(num_cols=5,num_rows=3)", PLAIN),
    Pair("tictactoe", "tic_tac_toe", CELLS),
    Pair("mnk:size=4x4,k=4", "mnk(m=4,n=4,k=4)", CELLS),
    Pair("mnk:size=7x5,k=4", "mnk(m=7,n=5,k=4)", CELLS),
    Pair("peggity:size=11,overline=true", "gomoku(size=11)", CELLS),
    Pair("boxes:size=3x3", "dots_and_boxes(num_rows=3,num_cols=3)", spelled(line)),
    Pair("boxes:size=4x2", "dots_and_boxes(num_rows=2,num_cols=4)", spelled(line)),
    Pair("morris", "nine_mens_morris", morris_moves, morris_referee),
    Pair("mancala:majority=true", "oware", PLAIN, oware_referee),
    Pair(
        "mancala:pits=3,seeds=5,majority=true",
        "oware(num_houses_per_player=3,num_seeds_per_house=5)",
        PLAIN,
        oware_referee,
    ),
]


def ask(engine: subprocess.Popen[str], played: list[str]) -> list[str]:
    """The position, the moves, the result, and whether the first player is to move."""
    assert engine.stdin and engine.stdout
    queries = [f"query {what}\n" for what in ("position", "moves", "result", "p1turn")]
    engine.stdin.write(f"position startpos moves {' '.join(played)}\n{''.join(queries)}")
    engine.stdin.flush()
    return [engine.stdout.readline().removeprefix("response").strip() for _ in queries]


def compare_game(pair: Pair, engine: subprocess.Popen[str], rng: random.Random) -> int:
    """Returns the plies of the game."""
    state = pyspiel.load_game(pair.theirs).new_initial_state()
    played: list[str] = []
    positions: list[str] = []
    while True:
        position, listed, result, is_firsts_turn = ask(engine, played)
        positions.append(position)
        if result == "none":
            result = pair.referee(positions) or result
        moves = pair.moves(state)
        ours: object = (result, set(listed.split()), is_firsts_turn == "true")
        theirs: object = ("none", set(moves), state.current_player() == 0)
        if state.is_terminal():
            ours, theirs = result, RESULTS[round(state.returns()[0])]
        if ours != theirs:
            raise SystemExit(f"{pair.ours} after {' '.join(played)}:\n{ours}\nbut\n{theirs}")
        if state.is_terminal():
            return len(played)
        played.append(rng.choice(sorted(moves)))
        for action in moves[played[-1]]:
            state.apply_action(action)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parlour", type=Path)
    parser.add_argument("--games", type=int, default=30, help="for each pair of rules")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    for pair in PAIRS:
        rng = random.Random(arguments.seed)
        command = [arguments.parlour, "engine", "random", "--game", pair.ours, "--protocol", "ugi"]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as engine:
            plies = sum(compare_game(pair, engine, rng) for _ in range(arguments.games))
        print(f"{pair.ours}: {arguments.games} games and {plies} plies agree")


if __name__ == "__main__":
    main()
