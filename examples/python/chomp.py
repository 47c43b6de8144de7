"""Chomp: bite a cell off a bar, with all below it and to its right. Whoever eats a1 loses."""

import parlour

# The cells left in each row, and the side to move.
State = tuple[tuple[int, ...], int]


class Chomp(parlour.Rules):
    def __init__(self, rows: int = 3, columns: int = 4) -> None:
        self.rows, self.columns = rows, columns

    def start(self) -> State:
        return (self.columns,) * self.rows, 0

    def turn(self, state: State) -> int:
        return state[1]

    def moves(self, state: State) -> list[str]:
        return [f"{chr(97 + x)}{y + 1}" for y, length in enumerate(state[0]) for x in range(length)]

    def play(self, state: State, move: str) -> State:
        (lengths, turn), x, y = state, ord(move[0]) - 97, int(move[1:]) - 1
        return lengths[:y] + tuple(min(length, x) for length in lengths[y:]), 1 - turn

    def outcome(self, state: State) -> str | None:
        return None if state[0][0] else ("first", "second")[state[1]]
