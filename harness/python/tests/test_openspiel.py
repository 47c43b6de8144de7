import functools
import pickle

import parlour
import pyspiel
import pytest

SIGN = {"win": 1, "draw": 0, "loss": -1}


def connect_four_values(rows, columns, length):
    """The value of each first move, by a plain search that knows nothing of OpenSpiel."""
    ways = (1, rows + 1, rows, rows + 2)

    def has_row(stones):
        return any(
            functools.reduce(int.__and__, (stones >> way * step for step in range(length)))
            for way in ways
        )

    def values(own, other):
        for column in range(columns):
            height = ((own | other) >> column * (rows + 1) & (1 << rows) - 1).bit_length()
            if height < rows:
                after = own | 1 << column * (rows + 1) + height
                yield 1 if has_row(after) else -value(other, after)

    value = functools.cache(lambda own, other: max(values(own, other), default=0))
    return list(values(0, 0))


@pytest.mark.parametrize(
    ("rows", "columns", "length"), [(4, 4, 4), (4, 4, 3), (3, 4, 3), (3, 3, 3)]
)
def test_connect_four_agrees_with_an_independent_search(rows, columns, length):
    spec = f"openspiel:game=connect_four,rows={rows},columns={columns},x_in_row={length}"
    moves = parlour.solve(spec, each_move=True).moves
    assert [SIGN[one.value] for one in moves] == connect_four_values(rows, columns, length)


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("tic_tac_toe", "tictactoe"),
        ("hex,board_size=3", "hex:size=3"),
        ("nim,pile_sizes=1;3;4", "nim:heaps=1-3-4,misere"),
        ("dots_and_boxes,num_rows=1,num_cols=3", "boxes:size=3x1"),
    ],
)
def test_its_games_are_ours(theirs, ours):
    expected = parlour.audit(ours, "random").exploitability
    assert parlour.audit(f"openspiel:game={theirs}", "random").exploitability == pytest.approx(
        expected
    )


def test_a_certificate_is_checked_in_another_process(command):
    spec = "openspiel:game=connect_four,rows=3,columns=4,x_in_row=3"
    parlour.solve(spec, certificate="c.cert")
    assert "accepted" in command("check", "c.cert", "--game", spec).stdout


@pytest.mark.parametrize("name", ["connect_four", "oware", "checkers", "amazons"])
def test_a_large_game_is_played_by_its_own_rules(name):
    spec = f"openspiel:game={name}"
    run = parlour.tournament(
        games=[spec], engines=["random", "uct:iterations=2"], rounds=1, grade=False
    )
    assert [game.reason for game in run.games] == ["rules"] * 2
    state, own = parlour.Game(spec).start(), pyspiel.load_game(name).new_initial_state()
    for ply, move in enumerate(run.games[0].moves.split()):
        own.apply_action(own.legal_actions()[state.moves().index(move)])
        state = state.play(move)
        assert ply != 5 or pickle.loads(pickle.dumps(state)).moves() == state.moves()
    assert run.games[0].result == {1: "1-0", 0: "1/2-1/2", -1: "0-1"}[own.returns()[0]]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("game=kuhn_poker", "has chance and has hidden"),
        ("game=matrix_rps", "simultaneous"),
        ("game=nonesuch", "no game"),
        ("game=hex,sise=3", "unknown key"),
    ],
)
def test_an_unsuitable_game_is_refused(keys, message):
    with pytest.raises(ValueError, match=message):
        parlour.Game(f"openspiel:{keys}")
