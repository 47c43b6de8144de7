"""PettingZoo's agent environment cycle, over the library's environment."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from ._arrays import environment
from ._call import AnyGame, whole
from ._native import Game, State


class Environment(AECEnv):  # type: ignore[misc]
    """See `parlour.pettingzoo.env`."""

    def __init__(
        self, game: AnyGame, render_mode: str | None, repetitions: int | None, ply_limit: int | None
    ) -> None:
        super().__init__()
        self.game = Game(game)
        modes = ["ansi", "human"]
        if render_mode not in (None, *modes):
            raise ValueError(f"render_mode is None, 'ansi' or 'human', not {render_mode!r}")
        self.render_mode, self._limits = render_mode, (repetitions, ply_limit)
        self.metadata = {"name": self.game.spec, "render_modes": modes, "is_parallelizable": False}
        self._environment = environment(self.game, repetitions, ply_limit)
        self.possible_agents = ["player_0", "player_1"]
        count, shape = self.game.num_actions, self.game.observation_shape
        self.action_spaces = {agent: spaces.Discrete(count) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-np.inf, np.inf, shape, np.float32),
                action_mask=spaces.Box(0, 1, (count,), np.int8),
            )
            for agent in self.possible_agents
        }
        self.reset()

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy starts a new game, as those of PettingZoo's own environments do."""
        return Environment, (self.game, self.render_mode, *self._limits)

    @property
    def position(self) -> State:
        """Where play stands."""
        return self._environment.state()

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """The games have no chance, so a seed changes nothing."""
        self._environment.reset()
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[self.position.turn]

    def observe(self, agent: str) -> dict[str, Any]:
        position = self.position
        is_to_move = agent == self.possible_agents[position.turn]
        return {
            "observation": position.observation(),
            "action_mask": (position.legal_mask() & is_to_move).astype(np.int8),
        }

    def step(self, action: Any) -> None:
        mover = self.agent_selection
        if self.terminations[mover] or self.truncations[mover]:
            self._was_dead_step(action)
            return
        number = whole("an action", np.asarray(action).item(), 0, self.game.num_actions - 1)
        reward, is_done, is_truncated = self._environment.step(number)
        self.rewards = {agent: reward if agent == mover else 0.0 - reward for agent in self.agents}
        self.terminations = dict.fromkeys(self.agents, is_done and not is_truncated)
        self.truncations = dict.fromkeys(self.agents, is_truncated)
        self._accumulate_rewards()
        self.agent_selection = self.possible_agents[self.position.turn]
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.position.diagram())
        return self.position.diagram() if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""
