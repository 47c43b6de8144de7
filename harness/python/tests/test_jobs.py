import json
import os
import signal
import threading
import time
from pathlib import Path

import parlour
import pytest

CLAIMS = """
[[claim]]
name = "won"
game = "nim:heaps=1-2"
winner = "first"
"""

TUNING = """
games = ["tictactoe"]
rounds = 20

[[engine]]
spec = "uct:iterations=20"
tune.c = { start = 1.0, min = 0.1, max = 2.0 }
"""


def test_jobs_return_what_their_commands_print(command):
    def printed(*arguments):
        return json.loads(command(*arguments, "--json").stdout)

    Path("claims.toml").write_text(CLAIMS)
    answer = parlour.solve("teeko:patterns=58", moves="c3", each_move=True)
    assert (answer["value"], answer.plies) == ("loss", 12)
    assert answer == printed("solve", "teeko:patterns=58", "--moves", "c3", "--each-move")
    assert parlour.solve("weighing") == printed("solve", "weighing")
    assert parlour.verify("claims.toml") == [printed("verify", "claims.toml")]
    again = parlour.verify("claims.toml", certificates="results/proofs")
    assert again == [printed("verify", "claims.toml", "--certificates", "results/proofs")]
    assert len(parlour.check("results/proofs").parts) == 1
    assert parlour.audit("coins", "random") == printed("audit", "coins", "random")
    assert parlour.table("nim", "t.json") == printed("table", "nim", "--out", "t.json")
    assert parlour.check("t.json") == printed("check", "t.json")
    analysis = parlour.analyse("nim", moves=["1:1", "2:2"], engine="uct")
    assert analysis == printed("analyse", "nim", "--moves", "1:1 2:2", "--engine", "uct")
    run = parlour.tournament(games="nim", engines=["random", "perfect"], out="run")
    assert run.summary == parlour.report("run") == printed("report", "run")
    assert parlour.rate("run/games.csv") == printed("rate", "run/games.csv")


def test_ratings_have_an_anchor_and_a_folder():
    parlour.tournament(games="nim", engines=["random", "perfect"], out="run")
    rated = parlour.rate("run/games.csv", out="rated", anchor="random", latex=True)
    assert {one.engine: one.elo for one in rated.ratings}["random"] == 0
    assert "perfect" in Path("rated/latex/standings.tex").read_text()


def test_a_tuning_resumes_as_its_command_does(command):
    Path("tune.toml").write_text(TUNING)
    tuned = parlour.tune("tune.toml", out="tuned")
    printed = json.loads(command("tune", "tune.toml", "--out", "other", "--json").stdout)
    assert tuned.parameters == printed["parameters"]
    assert parlour.tune("tune.toml", out="tuned").parameters == tuned.parameters


def test_a_table_is_sampled():
    assert parlour.table("coins", "t.csv", sample=7).rows == 7
    assert len(Path("t.csv").read_text().splitlines()) == 8


def test_a_picture_is_named_as_on_the_command_line(command):
    parlour.table("coins", "ours.svg", picture="distances")
    command("table", "coins", "--picture", "distances", "--out", "theirs.svg")
    assert Path("ours.svg").read_text() == Path("theirs.svg").read_text()
    with pytest.raises(ValueError, match="picture: expected"):
        parlour.table("coins", "t.svg", picture="plies")


def test_a_table_of_values_is_written_and_probed():
    game = "tactix:size=3"
    parlour.table(game, "v.table", values_only=True)
    assert parlour.audit(game, "random", table="v.table") == parlour.audit(game, "random")
    move = parlour.analyse(game, moves="a1", table="v.table")["moves"][0]
    assert (move["before"]["value"], move["before"]["plies"]) == (parlour.solve(game).value, None)


def test_a_state_is_where_a_job_begins():
    answer = parlour.solve(parlour.Game("nim:heaps=1-2").start().play("2:1"))
    assert (answer.position, answer.to_move, answer.value) == ("1-1", "second", "loss")
    state = parlour.Game("sprouts").start().play("2(4)3")
    assert [one.move for one in parlour.solve(state, each_move=True).moves] == state.moves()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: parlour.solve("hexx"), "did you mean `hex`"),
        (lambda: parlour.solve("hex:size=2", moves="z9"), "z9"),
        (lambda: parlour.solve(3), "a game is a spec"),
        (lambda: parlour.solve("nim", threads=0), "threads"),
        (lambda: parlour.solve("nim", seed=-1), "seed"),
        (lambda: parlour.solve("nim", memory="much"), "memory"),
        (lambda: parlour.solve("nim", time_limit=-1), "time_limit"),
        (lambda: parlour.verify("missing.toml"), "missing.toml"),
        (lambda: parlour.audit("nim", 3), "an engine is a spec"),
        (lambda: parlour.audit("nim", "puct"), "give it a function"),
        (lambda: parlour.sample("teeko", -1), "count"),
        (lambda: parlour.sample("teeko", 10**12), "memory limit"),
        (lambda: parlour.sample("hex:size=11", 10), "memory limit"),
        (lambda: parlour.VectorEnv("hex", 10**12), "memory limit"),
        (lambda: parlour.Game("weighing"), "two players"),
        (lambda: parlour.Game("nim").start().play(3), "a move is text"),
        (lambda: parlour.Game("nim").move(-1), "no action -1"),
        (lambda: parlour.tournament(games=["nim"]), "games and engines"),
        (lambda: parlour.tournament(games=["nim"], engines=["uct", "mcts"], round=3), "rounds"),
    ],
)
def test_bad_input_is_a_value_error(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_limits_running_out_is_no_error():
    assert parlour.solve("hex:size=11", time_limit=0.05).value == "unknown"
    assert "memory limit" in parlour.audit("hex:size=4", "random", memory="1MiB").reason


@pytest.mark.parametrize(
    "call",
    [
        lambda: parlour.solve("hex:size=11"),
        lambda: parlour.audit("tictactoe", lambda state: time.sleep(0.1) or state.moves()[0]),
        lambda: parlour.tournament(games=["hex"], engines=["uct", "mcts"], rounds=10**6),
    ],
)
def test_a_long_call_lets_threads_run_and_stops_at_ctrl_c(call):
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        call()
