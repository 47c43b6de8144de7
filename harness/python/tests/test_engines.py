import functools
import json
import traceback
from collections import Counter
from pathlib import Path

import numpy as np
import parlour
import pytest


def first_move(state):
    return state.moves()[0]


def uniform(state):
    return dict.fromkeys(state.moves(), 1 / len(state.moves()))


def blank_network(observations, masks):
    return np.ones(masks.shape), np.zeros(len(masks))


def failing(state):
    return state.moves()[0] if state.turn == 0 else {}["no such key"]


@pytest.mark.parametrize("spec", ["tictactoe", "coins", "boxes:size=2x1"])
def test_every_form_of_a_policy_gets_the_same_grade(spec):
    expected = parlour.audit(spec, "random").exploitability
    for policy in uniform, blank_network, parlour.batched(lambda *both: both[1]):
        assert parlour.audit(spec, policy).exploitability == pytest.approx(expected, abs=1e-12)


def test_an_audit_agrees_with_a_plain_recursion_and_asks_once():
    asked = Counter()

    def chances(state):
        weights = {move: (1 + place) ** 3 for place, move in enumerate(state.moves())}
        return {move: weight / sum(weights.values()) for move, weight in weights.items()}

    @functools.cache
    def score(state, seat):
        if state.outcome:
            return {["first", "second"][seat]: 1, "draw": 0.5}.get(state.outcome, 0)
        if state.turn != seat:
            return min(score(state.play(move), seat) for move in state.moves())
        return sum(p * score(state.play(move), seat) for move, p in chances(state).items())

    game = parlour.Game("boxes:size=2x1")
    audit = parlour.audit(game, lambda state: asked.update([state]) or chances(state))
    assert [seat.score for seat in audit.seats] == pytest.approx(
        [score(game.start(), seat) for seat in (0, 1)]
    )
    assert set(asked.values()) == {1}


def test_an_audit_finds_the_one_line_on_which_a_policy_loses():
    game, weak = parlour.Game("tictactoe"), {"....x....:o": "a1", "o...x...x:o": "a2"}

    def policy(state):
        return weak.get(str(state)) or parlour.search(state, "perfect").move

    audit = parlour.audit(game, policy)
    assert [seat.score for seat in audit.seats] == [0.5, 0] and audit.seats[0].line is None
    assert audit.seats[1].line[:4] == ["b2", "a1", "c3", "a2"]


def test_a_sampled_audit_is_on_the_positions_of_sample():
    data = parlour.sample("teeko", 3000, seed=5)
    mistakes = (data.move_values < data.value[:, None]).sum(axis=1)
    audit = parlour.audit("teeko", blank_network, sample=3000, seed=5)
    assert audit.mistake_share == pytest.approx((mistakes / data.legal_mask.sum(axis=1)).mean())
    assert audit.critical == np.count_nonzero(mistakes)


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        (lambda state: "z9", "the engine's move in .........:x: `z9`"),
        (lambda state: 4, "returned `4` in .........:x"),
        (lambda state: {"a1": 0.5}, "add up to 0.5"),
        (lambda state: {"a1": 1.5, "b1": -0.5}, "probability -0.5"),
        (lambda state: {"a1": float("nan")}, "probability NaN"),
        (lambda observations, masks: masks[:, 1:], "shape"),
        (lambda observations, masks: -1.0 * masks, "probability -1"),
        (lambda observations, masks: ~masks, "no legal move"),
        (parlour.puct(lambda observations, masks: masks), "probabilities and values"),
        (parlour.puct(lambda observations, masks: (masks, masks.sum(1))), "outside -1 to 1"),
    ],
)
def test_a_wrong_answer_is_named(policy, message):
    with pytest.raises(ValueError, match=message):
        parlour.audit("tictactoe", policy)


def test_an_exception_reaches_the_caller_with_its_traceback():
    with pytest.raises(KeyError, match="no such key") as caught:
        parlour.audit("tictactoe", failing)
    assert traceback.extract_tb(caught.tb)[-1].name == "failing"


def test_in_a_tournament_an_exception_is_a_forfeit(capsys):
    run = parlour.tournament(
        games=["hex:size=3"], engines={"=a, b": failing, "r": "random"}, rounds=2, out="run"
    )
    reasons = {game["first"]: game["reason"] for game in run.games}
    assert reasons == {"=a, b": "rules", "r": "crash"}
    assert {row["engine"]: row["forfeits"] for row in run.standings} == {"=a, b": 2, "r": 0}
    for text in Path("run/journal.jsonl").read_text(), capsys.readouterr().err:
        assert "KeyError" in text and "in failing" in text and "Traceback" in text


def test_a_tournament_is_graded_and_resumes_to_the_same_games(capsys):
    calls = []

    def policy(state):
        calls.append(state)
        if len(calls) == 20:
            raise KeyboardInterrupt
        return uniform(state)

    def play(function, out, rounds=6):
        engines = {"mine": function, "uct": {"spec": "uct", "nodes": 20}}
        return parlour.tournament(games=["tictactoe"], engines=engines, rounds=rounds, out=out)

    with pytest.raises(KeyboardInterrupt):
        play(policy, "cut")
    resumed = play(policy, "cut")
    assert 0 < resumed.kept < 12 and resumed.games == play(uniform, "whole").games
    assert resumed.summary.games[0].graded_games == 12 and Path("cut/report.html").exists()
    assert "changed" not in capsys.readouterr().err.replace("has changed, choose", "")
    assert play(first_move, "cut", rounds=7).summary.changed_files == [
        {"engine": "mine", "file": "mine"}
    ]


def test_a_function_in_a_file_is_an_engine_for_the_command(command):
    Path("agent.py").write_text(
        "def policy(state):\n    print('thinking')\n    return state.moves()[0]\n"
    )
    audit = json.loads(command("audit", "tictactoe", "python:file=agent.py", "--json").stdout)
    assert audit["seats"] == parlour.audit("tictactoe", first_move).seats
    Path("c.toml").write_text(
        "[[claim]]\nname = 'c'\ngame = 'nim:heaps=3'\nstrategy = 'python:file=agent.py'"
    )
    assert parlour.verify("c.toml")[0].verdict == "refuted"


@pytest.mark.parametrize(
    "engine",
    ["uct:iterations=2000", "mcts:iterations=2000", parlour.puct(blank_network, iterations=2000)],
)
def test_a_search_shows_every_move(engine):
    state = parlour.Game("tictactoe").state("xx..o....:o")
    search = parlour.search(state, engine)
    assert search.move == search.moves[0].move == "c1" and abs(search.moves[0].value) < 0.5
    assert sorted(one.move for one in search.moves) == sorted(state.moves())
    assert 0 < sum(one.visits for one in search.moves) <= search.iterations
    assert all(one.value < -0.3 for one in search.moves[1:])


def test_a_move_that_took_no_search_has_a_visit():
    best = parlour.search(parlour.Game("hex:size=3").start(), "mcts").moves[0]
    assert (best.visits, best.value, best.proved) == (1, 1, True)


def test_puct_batches_and_follows_its_network():
    game, sizes = parlour.Game("boxes:size=2x1"), []
    data = parlour.sample(game, 5000)
    truth = {one.tobytes(): value for one, value in zip(data.observation, data.value, strict=True)}

    def network(observations, masks):
        sizes.append(len(masks))
        return masks, np.array([truth.get(one.tobytes(), 0) for one in observations])

    assert parlour.audit(game, parlour.puct(network, iterations=300)).exploitability == 0
    sizes.clear()
    priors = np.eye(121)[17] + 1e-4
    search = parlour.search(
        parlour.Game("hex").start(),
        "puct:iterations=400,batch=8",
        network=lambda _, masks: sizes.append(len(masks)) or (masks * priors, np.zeros(len(masks))),
    )
    assert (search.move, search.iterations, max(sizes), sum(sizes)) == ("g2", 400, 8, 401)
