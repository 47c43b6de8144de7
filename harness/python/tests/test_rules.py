"""Games in Python."""

import itertools
import json
import os
import pickle
import random
import subprocess
import sys
import traceback
from collections import Counter, namedtuple
from pathlib import Path

import numpy as np
import parlour
import pytest
from chomp import Chomp

Pile = namedtuple("Pile", "count turn")


class Subtraction(parlour.Rules):
    def __init__(self, count=10):
        self.count = count

    def start(self):
        return Pile(self.count, 0)

    def turn(self, state):
        return state.turn

    def moves(self, state):
        return [str(take) for take in (1, 2, 3) if take <= state.count]

    def play(self, state, move):
        return Pile(state.count - int(move), 1 - state.turn)

    def outcome(self, state):
        return None if state.count else ["second", "first"][state.turn]


class Borrowed(parlour.Rules):
    """A built-in game, by its positions' texts."""

    def __init__(self, spec):
        self.game = parlour.Game(spec)

    def start(self):
        return str(self.game.start())

    def turn(self, state):
        return self.game.state(state).turn

    def moves(self, state):
        return self.game.state(state).moves()

    def play(self, state, move):
        return str(self.game.state(state).play(move))

    def outcome(self, state):
        return self.game.state(state).outcome

    def actions(self):
        return [self.game.move(action) for action in range(self.game.num_actions)]

    def observation(self, state):
        return self.game.state(state).observation()


def variant(**methods):
    return type("Variant", (Subtraction,), methods)()


@pytest.mark.skipif("CHOMP" not in os.environ, reason="CHOMP names the binary of examples/plug-in")
@pytest.mark.parametrize(("rows", "columns"), [(1, 1), (3, 4), (4, 7), (6, 5)])
def test_chomp_agrees_with_the_plug_in(rows, columns):
    arguments = ["solve", f"chomp:rows={rows},columns={columns}", "--each-move", "--json"]
    expected = json.loads(subprocess.check_output([os.environ["CHOMP"], *arguments]))
    answer = parlour.solve(Chomp(rows, columns), each_move=True)
    assert [answer[key] for key in ("value", "plies", "moves")] == [
        expected[key] for key in ("value", "plies", "moves")
    ]


@pytest.mark.parametrize("spec", ["coins", "boxes:size=2x1", "tictactoe"])
def test_loops_extra_turns_and_draws_need_nothing_more(spec):
    game = parlour.Game(Borrowed(spec))
    ours, theirs = (parlour.solve(one, each_move=True) for one in (game, spec))
    assert [one.value for one in ours.moves] == [one.value for one in theirs.moves]
    assert parlour.solve(game, solver="dfpn").value == theirs.value
    assert parlour.audit(game, "random").exploitability == pytest.approx(
        parlour.audit(spec, "random").exploitability
    )
    data, envs = parlour.sample(game, 20), parlour.VectorEnv(game, 3)
    assert np.array_equal(np.nanmax(data.move_values, axis=1), data.value)
    assert np.array_equal(
        envs.step([0, 1, 2]).observation, parlour.VectorEnv(spec, 3).step([0, 1, 2]).observation
    )
    parlour.check_rules(game)


def test_a_loop_that_random_games_miss_is_a_draw():
    class Corridor(Subtraction):
        def moves(self, state):
            return ["on", "quit"]

        def play(self, state, move):
            return Pile(0 if move == "quit" else state.count - 1 or 2, 1 - state.turn)

        def outcome(self, state):
            return None if state.count else ["first", "second"][state.turn]

    assert parlour.solve(Corridor(60)).value == "draw"


def test_python_is_asked_about_each_position_once():
    asked = Counter()

    def counting(name):
        return lambda self, *given: (
            asked.update([(name, *given)]) or getattr(Chomp, name)(self, *given)
        )

    counted = type(
        "Counted", (Chomp,), {name: counting(name) for name in ("turn", "moves", "play", "outcome")}
    )
    game = parlour.Game(counted(4, 4))
    parlour.solve(game, each_move=True, certificate="c.cert")
    parlour.table(game, "t.csv")
    parlour.audit(game, "uct:iterations=10")
    parlour.tournament(games=[game], engines=["mcts", "alphabeta", "perfect"], rounds=1, out="run")
    assert len(asked) > 1000 and set(asked.values()) == {1}


def test_the_search_for_repetitions_keeps_to_the_time_limit():
    plays = itertools.count()

    class Slow(Chomp):
        def play(self, state, move):
            next(plays)
            return super().play(state, move)

    assert parlour.solve(Slow(14, 15), solver="dfpn", time_limit=1e-6).value == "unknown"
    assert next(plays) < 10_000


def test_every_job_works_from_a_spec(chomp_file, command):
    spec = "python:file=chomp.py,rows=2,columns=5"
    answer = json.loads(command("solve", spec, "--certificate", "c.cert", "--json").stdout)
    assert answer["game"] == parlour.Game(Chomp(2, 5)).spec
    assert parlour.check("c.cert", Chomp(2, 5)).value == answer["value"] == "win"
    for table in "t.csv", "t.json", "t.table":
        command("table", spec, "--out", table)
        command("check", table, "--game", spec)
    command("table", spec, "--out", "t.html")
    command("table", spec, "--strategy", "--out", "s.csv")
    command("match", spec, "perfect", "uct:iterations=9", "--rounds", "1", "--out", "run")
    command("match", spec, "perfect", "uct:iterations=9", "--rounds", "2", "--out", "run")
    command("analyse", spec, "run", "--number", "1")
    assert "record is of" in command("analyse", "python:file=chomp.py", "run", code=2).stderr
    command("draw", spec, "--moves", "e2 d2", "--out", "game.svg")
    Path("elsewhere").mkdir()
    Path("elsewhere/c.toml").write_text(f"""
        [[claim]]
        name = "stolen"
        game = "python:file=../chomp.py,rows={{n}}"
        for = {{ n = "1..3" }}
        winner = "first"
        [[claim]]
        name = "strategy"
        game = "{spec.replace("chomp", "../chomp")}"
        strategy = "../s.csv"
        [[claim]]
        name = "length"
        game = "python:file=../chomp.py"
        longest = 12
    """)
    assert [one.verdict for one in parlour.verify("elsewhere/c.toml")] == ["proved"] * 3


def test_no_code_runs_that_a_stored_file_names(chomp_file, command):
    chomp_file.write_text(chomp_file.read_text() + "\nopen('ran', 'w').close()\n")
    command("solve", "python:file=chomp.py", "--certificate", "c.cert")
    command("table", "python:file=chomp.py", "--out", "t.json")
    command("match", "python:file=chomp.py", "random", "perfect", "--out", "run")
    os.remove("ran")
    for arguments in ["check", "c.cert"], ["check", "t.json"], ["analyse", "run"]:
        assert "runs no code" in command(*arguments, code=2).stderr
    command("report", "run")
    assert not Path("ran").exists()


def test_edited_rules_meet_no_old_answers(chomp_file, command):
    spec, match = "python:file=chomp.py", ["random", "perfect", "--out", "run"]
    old = parlour.solve(spec, certificate="c.cert")
    command("match", spec, *match)
    chomp_file.write_text(chomp_file.read_text().replace('"first", "second"', '"second", "first"'))
    new = parlour.solve(spec)
    assert (old.plies, new.plies) == (8, 1)
    command("check", "c.cert", "--game", spec, code=1)
    assert "journal" in command("match", spec, *match, code=2).stderr
    assert "rules have changed" in command("solve", old.game, code=2).stderr


def test_the_hash_covers_all_that_the_rules_reach(command):
    def spec_of(source, **names):
        exec(
            f"class G(Base):\n    def start(self):\n        return Pile({source}, 0)",
            names := {**names, "Base": Subtraction, "Pile": Pile},
        )
        return parlour.Game(names["G"]()).spec

    changed = Subtraction()
    changed.count = 4
    specs = [
        spec_of("3"),
        spec_of("4"),
        spec_of("N", N=3),
        spec_of("N", N=4),
        spec_of("N[0]", N=[3]),
        spec_of("N[0]", N=[4]),
    ]
    specs += [spec_of("f()", f=lambda n=n: n) for n in (3, 4)] + [
        spec_of("int(N[0])", N=np.array([n])) for n in (3, 4)
    ]
    specs += [parlour.Game(one).spec for one in (Subtraction(), changed)]
    assert len(set(specs)) == len(specs) and spec_of("3") == specs[0]

    Path("game.py").write_text(
        "import helper\nfrom test_rules import Subtraction, Pile\n"
        "class G(Subtraction):\n    def start(self): return Pile(helper.count(), 0)"
    )
    games = set()
    for count in 4, 15, 15:
        Path("helper.py").write_text(f"def count(): return {count}")
        script = "import parlour; print(parlour.Game('python:file=game.py'))"
        games.add(
            subprocess.check_output(
                [sys.executable, "-c", script], env={"PYTHONPATH": os.pathsep.join(sys.path)}
            )
        )
    assert len(games) == 2


def test_each_file_imports_its_own_neighbours(chomp_file):
    source = "import size\n" + chomp_file.read_text().replace("* self.rows", "* size.ROWS")
    for rows in 1, 2:
        Path(f"{rows}").mkdir()
        Path(f"{rows}/game.py").write_text(source)
        Path(f"{rows}/size.py").write_text(f"ROWS = {rows}")
    games = [parlour.Game(f"python:file={rows}/game.py") for rows in (1, 2)]
    assert [len(game.start().moves()) for game in games] == [4, 8] and games[0] != games[1]


def test_an_edit_between_jobs_is_seen():
    rules = Subtraction(5)
    game = parlour.Game(rules)
    rules.count = 4
    parlour.solve(game)
    assert parlour.Game(rules).spec != game.spec


def test_a_cache_of_the_rules_own_is_no_edit():
    class Remembering(Subtraction):
        def __init__(self):
            self.count, self.seen = 9, {}

        def moves(self, state):
            return self.seen.setdefault(state, super().moves(state))

    rules = Remembering()
    parlour.solve(rules, certificate="c.cert")
    assert (
        parlour.check("c.cert", rules).value
        == parlour.check("c.cert", Remembering()).value
        == "win"
    )


@pytest.mark.parametrize(
    "extra",
    [
        (),
        (1,),
        -7,
        10**30,
        0.5,
        None,
        True,
        "a b\n'\\é\u2003",
        b"\xff '",
        frozenset(),
        frozenset({2, (3, "x")}),
        np.int8(3),
    ],
)
def test_a_states_text_reads_back(extra):
    rules = variant(
        start=lambda self: Pile(2, (0, extra)),
        turn=lambda self, state: 0,
        outcome=lambda self, state: "draw",
    )
    text = str(parlour.Game(rules).start())
    read = parlour.Game(rules).state(text.replace("Pile(2", "Pile( 3"))
    assert (
        len(text.split()) == 1
        and read.value.turn == (0, extra)
        and str(read) == text.replace("2", "3", 1)
    )


def test_states_pickle(chomp_file):
    for game in Subtraction(), "python:file=chomp.py,rows=2":
        start = parlour.Game(game).start()
        state = start.play(start.moves()[-1])
        assert pickle.loads(pickle.dumps(state)) == state != start


def test_symmetry_summands_and_pictures_are_used():
    class Heaps(parlour.Rules):
        def start(self):
            return (3, 4, 5), 0

        def turn(self, state):
            return state[1]

        def moves(self, state):
            return [f"{heap}:{left}" for heap, size in enumerate(state[0]) for left in range(size)]

        def play(self, state, move):
            heap, left = map(int, move.split(":"))
            return (*state[0][:heap], left, *state[0][heap + 1 :]), 1 - state[1]

        def outcome(self, state):
            return None if any(state[0]) else ["second", "first"][state[1]]

        def canonical(self, state):
            return tuple(sorted(state[0]))

        def summands(self, state):
            return [((size,), state[1]) for size in state[0] if size]

        def diagram(self, state):
            return "\n".join("|" * size for size in state[0])

    assert parlour.solve(Heaps(), nimber=True, certificate="c.cert").nimber == 2
    assert parlour.check("c.cert", Heaps()).nimber == 2
    assert (
        parlour.table(Heaps(), "a.csv", symmetry=True).rows
        < parlour.table(Heaps(), "b.csv").rows / 2
    )
    assert "|||||" in parlour.Game(Heaps()).start()._repr_svg_()
    parlour.check_rules(Heaps())
    Heaps.canonical = lambda self, state: sum(state[0])
    with pytest.raises(ValueError, match="same class"):
        parlour.check_rules(Heaps())


def at_four(name, answer):
    """Rules that go wrong in one position."""

    def method(self, state, *rest):
        return answer() if state == (4, 1) else getattr(Subtraction, name)(self, state, *rest)

    return variant(**{name: method})


@pytest.mark.parametrize(
    ("name", "answer", "message"),
    [
        ("moves", list, "no move, but outcome"),
        ("moves", lambda: ["1", "1"], "twice"),
        ("moves", lambda: [1], "not one word"),
        ("moves", lambda: ["take 1"], "not one word"),
        ("moves", lambda: None, "not a list"),
        ("moves", lambda: {"1", "2"}, "not a list"),
        ("moves", lambda: map(str, itertools.count()), "endless"),
        ("turn", lambda: 2, "not 0 or 1"),
        ("outcome", lambda: "win", "not None"),
        ("play", lambda: Pile([3], 0), "list, which is unhashable"),
        ("play", lambda: Pile(object(), 0), "object, which has no text"),
    ],
)
def test_a_fault_names_the_method_and_the_position(name, answer, message):
    with pytest.raises(ValueError, match=rf"Variant\.{name}\(Pile\(4,1\).*{message}"):
        parlour.solve(at_four(name, answer))


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        (
            {"play": lambda self, state, move: Pile(state.count + int(move), 0)},
            r"play\(Pile.*endless",
        ),
        ({"play": lambda self, state, move: Pile(5, 0), "can_repeat": False}, "play comes back"),
        (
            {"turn": lambda self, state: 0, "play": lambda self, state, move: Pile(5, (state,))},
            "without end",
        ),
        ({"outcome": parlour.Rules.outcome}, "no method outcome"),
    ],
)
def test_rules_that_make_no_game_are_refused(methods, message):
    with pytest.raises(ValueError, match=message):
        parlour.solve(variant(**methods))


def test_the_kit_finds_rules_that_change_their_minds():
    with pytest.raises(ValueError, match=r"Variant\.moves.* and then "):
        parlour.check_rules(
            variant(
                moves=lambda self, state: random.sample(
                    Subtraction.moves(self, state), k=min(3, state.count)
                )
            )
        )


def test_an_exception_in_the_rules_ends_the_job_and_is_nobodys_forfeit():
    class Faulty(Chomp):
        def play(self, state, move):
            return 1 // 0 if state[0] == (5, 5, 5, 4, 3) else super().play(state, move)

    game = parlour.Game(Faulty(5, 5))
    plan = {"games": [game], "engines": ["mcts", "uct"], "grade": False, "out": "run"}
    for job in lambda: parlour.solve(game), lambda: parlour.tournament(**plan):
        with pytest.raises(ZeroDivisionError) as caught:
            job()
        assert traceback.extract_tb(caught.tb)[-1].name == "play"
        assert "Faulty.play(((5,5,5,4,3)," in caught.value.__notes__[0]
    assert (
        not Path("run/journal.jsonl").exists()
        or "crash" not in Path("run/journal.jsonl").read_text()
    )


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("file=none.py", "none.py"),
        ("rows=3", "name the file"),
        ("file=chomp.py,row=3", "unknown key `row`"),
        ("file=chomp.py,rows=x", "expected a number"),
        ("file=chomp.py,class=X", "classes Chomp"),
    ],
)
def test_a_wrong_spec_is_refused(chomp_file, keys, message):
    with pytest.raises(ValueError, match=message):
        parlour.solve(f"python:{keys}")
