import copy
import pickle
import random
import xml.etree.ElementTree as tree

import numpy as np
import parlour
import pytest
from pettingzoo.test import api_test, seed_test

WITH_ARRAYS = """nim daisy teeko teeko:drops=alternate hex hex:size=3x4,swap=true octal tactix
    tictactoe mnk peggity:size=7 coins morris:men=6 boxes mancala snake sipu cop""".split()


def random_game(game, seed=1):
    chooser, states = random.Random(seed), [game.start()]
    while states[-1].outcome is None and len(states) < 60:
        states.append(states[-1].play(chooser.choice(states[-1].moves())))
    return states


@pytest.mark.parametrize("spec", [*WITH_ARRAYS, "sprouts"])
def test_states_are_values(spec):
    game = parlour.Game(spec)
    for state, twin in zip(random_game(game), random_game(parlour.Game(spec)), strict=True):
        for other in twin, pickle.loads(pickle.dumps(state)), copy.deepcopy(state):
            assert (other, hash(other), other.turn) == (state, hash(state), state.turn)
            assert (other.moves(), other.outcome) == (state.moves(), state.outcome)
    assert state != game.start() and state != str(state)
    assert tree.fromstring(state._repr_svg_()).tag.endswith("svg")
    with pytest.raises(AttributeError):
        state.turn = 1


def test_the_side_to_move_is_part_of_a_state():
    start = parlour.Game("nim:heaps=3").start()
    one, other = start.play("1:2"), start.play("1:1").play("1:1")
    assert str(one) == str(other) and one != other


def test_an_observation_is_from_the_view_of_the_side_to_move():
    game = parlour.Game("hex:size=3x2")
    state = game.start().play("c1").play("a2").play("b1")
    own, other, joins_left_to_right = state.observation().tolist()
    assert (own, other) == ([[0, 0, 0], [1, 0, 0]], [[0, 1, 1], [0, 0, 0]])
    assert joins_left_to_right == [[1, 1, 1], [1, 1, 1]]
    assert [game.move(action) for action in np.flatnonzero(state.legal_mask())] == state.moves()
    assert (game.num_actions, game.action("C1"), game.observation_shape) == (6, 2, (3, 2, 3))


def test_sprouts_has_no_arrays():
    game = parlour.Game("sprouts")
    for call in (
        game.start().observation,
        lambda: parlour.sample(game, 1),
        lambda: parlour.VectorEnv(game, 1),
        lambda: parlour.pettingzoo.env(game),
    ):
        with pytest.raises(ValueError, match="no fixed set of moves"):
            call()


@pytest.mark.parametrize(
    "spec",
    ["teeko:drops=alternate-2", "boxes:size=2", "coins", "nim:heaps=90-200-300-77", "hex:size=5"],
)
def test_a_sample_has_the_solvers_labels(spec):
    game, count = parlour.Game(spec), 6 if spec.startswith(("teeko", "hex")) else 30
    data = parlour.sample(game, count, seed=3)
    assert data.position[:3] == parlour.sample(spec, 3, seed=3).position
    assert data.position != parlour.sample(game, count, seed=4).position
    sign = {"win": 1, "draw": 0, "loss": -1}
    for row, position in enumerate(data.position):
        state = game.state(position)
        answer = parlour.solve(state, each_move=True)
        expected = np.full(game.num_actions, np.nan)
        for one in answer.moves:
            expected[game.action(one.move)] = sign[one.value]
        np.testing.assert_array_equal(data.move_values[row], expected)
        np.testing.assert_array_equal(data.observation[row], state.observation())
        np.testing.assert_array_equal(data["legal_mask"][row], state.legal_mask())
        assert data.value[row] == sign[answer.value]
        assert data.plies[row] in (-1, answer.plies) and (
            spec != "coins" or data.plies[row] == (answer.plies or -1)
        )


@pytest.mark.parametrize("spec", ["hex:size=3,swap=true", "boxes:size=2", "tictactoe", "nim"])
def test_a_vector_environment_plays_by_the_rules(spec):
    game, envs = parlour.Game(spec), parlour.VectorEnv(spec, 7, seed=1)
    batch, states, finished = envs.reset(), [game.start()] * 7, 0
    for _ in range(40):
        np.testing.assert_array_equal(batch.observation, [one.observation() for one in states])
        np.testing.assert_array_equal(batch.legal_mask, [one.legal_mask() for one in states])
        assert batch.turn.tolist() == [one.turn for one in states] and envs.states() == states
        actions = envs.random_actions()
        batch = envs.step(actions)
        for row, state in enumerate(states):
            after, own = state.play(game.move(actions[row])), ["first", "second"][state.turn]
            reward = 0 if after.outcome in (None, "draw") else 1 if after.outcome == own else -1
            assert (batch.reward[row], batch.done[row]) == (reward, after.outcome is not None)
            states[row] = game.start() if after.outcome else after
        finished += batch.done.sum()
    assert finished > 14 and not batch.truncated.any()


def test_an_illegal_action_moves_no_game():
    envs = parlour.VectorEnv("tictactoe", 2)
    envs.step([0, 1])
    before = envs.states()
    for actions in [2, 1], [2, 9], [2, -1], [2], [2.0, 3.0]:
        with pytest.raises(ValueError):
            envs.step(actions)
    assert envs.states() == before


def test_the_referees_limits_truncate():
    game = parlour.Game("teeko")
    line = "a1 e1 c1 a5 e3 c5 a3 e5".split() + 2 * "a1-b2 e1-d2 b2-a1 d2-e1".split()
    for limits, plies in ({}, 16), ({"ply_limit": 11}, 11), ({"repetitions": 2}, 12):
        envs, env = parlour.VectorEnv(game, 1, **limits), parlour.pettingzoo.env(game, **limits)
        for ply, move in enumerate(line[:plies], 1):
            batch = envs.step([game.action(move)])
            env.step(game.action(move))
            assert batch.done[0] == batch.truncated[0] == env.last()[3] == (ply == plies)
        assert (batch.reward[0], env.last()[1:3], envs.states()) == (0, (0, False), [game.start()])


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("spec", WITH_ARRAYS)
def test_pettingzoos_own_tests_pass(spec):
    api_test(parlour.pettingzoo.env(spec), num_cycles=400)
    seed_test(lambda: parlour.pettingzoo.env(spec))


def test_pettingzoo_rewards_both_sides():
    env, rewards = parlour.pettingzoo.env("nim:heaps=1-1"), {}
    for agent in env.agent_iter():
        observation, rewards[agent], is_over, _, _ = env.last()
        env.step(None if is_over else observation["action_mask"].argmax())
    assert rewards == {"player_0": -1, "player_1": 1}
