"""Write Holt's advice for Nim, Daisy and Tac Tix as strategy files, without asking any solver."""

import argparse
import csv
import itertools
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

Heaps = tuple[int, ...]
Row = tuple[str, str]
Cell = tuple[int, int]

START: Heaps = (3, 4, 5)
PETALS = 13
ROW = 5
SIDE = 4


def has_even_columns(heaps: Heaps) -> bool:
    columns = range(max(heaps).bit_length())
    return all(sum(size >> column & 1 for size in heaps) % 2 == 0 for column in columns)


def meets_a_short_rule(heaps: Heaps) -> bool:
    left = sorted(size for size in heaps if size)
    is_equal_pair = len(left) == 2 and left[0] == left[1] > 1
    return is_equal_pair or left == [1, 2, 3] or heaps == (1, 4, 5)


def nim_rows(is_good: Callable[[Heaps, Heaps], bool]) -> Iterator[Row]:
    """For each position, the first move that the rule allows."""
    for heaps in itertools.product(*(range(size + 1) for size in START)):
        moves = [(heap, take) for heap, size in enumerate(heaps) for take in range(1, size + 1)]
        for heap, take in moves:
            if is_good(heaps, heaps[:heap] + (heaps[heap] - take,) + heaps[heap + 1 :]):
                yield "-".join(map(str, heaps)), f"{heap + 1}:{take}"
                break


def by_short_rules(before: Heaps, after: Heaps) -> bool:
    """With at most two heaps nobody needs a rule, so the right move is granted there."""
    return meets_a_short_rule(after) or (0 in before and has_even_columns(after))


def daisy_rows() -> Iterator[Row]:
    """The second player's replies, up to symmetry: the first move begins at petal 1."""

    def row(petals: set[int], taken: list[int]) -> Row:
        ring = "".join("x" if petal in petals else "." for petal in range(1, PETALS + 1))
        return ring, "+".join(map(str, taken))

    yield row(set(range(2, PETALS + 1)), [7, 8])
    yield row(set(range(3, PETALS + 1)), [8])
    # After 1 and 7+8 the rows are 2 to 6 and 9 to 13. Each reply is the same move in the other row.
    first_row, shift = range(2, 2 + ROW), ROW + 2
    takes = [[petal] for petal in first_row] + [[petal, petal + 1] for petal in first_row[:-1]]
    seen = set()
    for count in range(ROW, 0, -1):
        for left in itertools.combinations(first_row, count):
            for taken in (taken for taken in takes if set(taken) <= set(left)):
                petals = set(left) - set(taken) | {petal + shift for petal in left}
                found = row(petals, [petal + shift for petal in taken])
                lengths = tuple(sorted(len(run) for run in found[0].split(".") if run))
                if lengths not in seen:
                    seen.add(lengths)
                    yield found


def tactix_rows(image: Callable[[int, int], Cell]) -> Iterator[Row]:
    """The second player's replies on 4x4: he takes the coins whose images are gone."""
    cells = list(itertools.product(range(SIDE), repeat=2))
    spans = [range(first, end) for first in range(SIDE) for end in range(first + 1, SIDE + 1)]
    runs = [{(line, step) for step in span} for line in range(SIDE) for span in spans]
    runs += [{(column, row) for row, column in run} for run in runs]
    pairs = sorted({tuple(sorted({cell, image(*cell)})) for cell in cells})
    rows: dict[str, str] = {}
    for kept in itertools.product([True, False], repeat=len(pairs)):
        coins = {cell for pair in itertools.compress(pairs, kept) for cell in pair}
        for left in (coins - run for run in runs if run <= coins):
            position = "".join("x" if cell in left else "." for cell in cells)
            if reply := sorted(cell for cell in left if image(*cell) not in left):
                rows[position] = "+".join(f"{'abcd'[column]}{row + 1}" for row, column in reply)
    yield from rows.items()


def write(path: Path, rows: Iterable[Row]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([("position", "move"), *rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder: Path = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    write(folder / "holt-nim-columns.csv", nim_rows(lambda _, after: has_even_columns(after)))
    write(folder / "holt-nim-rules.csv", nim_rows(by_short_rules))
    write(folder / "holt-daisy-mirror.csv", daisy_rows())
    write(
        folder / "holt-tactix-half-turn.csv", tactix_rows(lambda row, column: (3 - row, 3 - column))
    )
    write(folder / "holt-tactix-reflection.csv", tactix_rows(lambda row, column: (row, 3 - column)))


if __name__ == "__main__":
    main()
