"""Trains a small network on Teeko, enters three checkpoints in a tournament, and audits them.

Usage: python train_teeko.py [FOLDER]. It needs matplotlib, and writes error.png and a report there.
"""

import copy
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import parlour
from matplotlib.figure import Figure
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Masks = NDArray[np.bool_]

CHECKPOINTS = (100, 1_000, 10_000)
BATCH = 256


class Network:
    """A perceptron with two hidden layers. It learns by Adam to play moves that keep the value."""

    def __init__(self, sizes: list[int], random: np.random.Generator) -> None:
        shapes = [(inputs + 1, outputs) for inputs, outputs in pairwise(sizes)]
        self.weights = [
            random.normal(0, (2 / shape[0]) ** 0.5, shape).astype(np.float32) for shape in shapes
        ]
        self.means = [np.zeros_like(weights) for weights in self.weights]
        self.squares = [np.zeros_like(weights) for weights in self.weights]

    def layers(self, observations: Floats, masks: Masks) -> list[Floats]:
        """The input of each layer, and then the probabilities."""
        layers = [observations.reshape(len(observations), -1)]
        for weights in self.weights[:-1]:
            layers.append(np.maximum(layers[-1] @ weights[1:] + weights[0], 0))
        logits = np.where(masks, layers[-1] @ self.weights[-1][1:] + self.weights[-1][0], -np.inf)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return [*layers, odds / odds.sum(axis=1, keepdims=True)]

    def learn(self, observations: Floats, masks: Masks, good: Masks) -> None:
        """One step towards more probability for the good moves together."""
        *inputs, probabilities = self.layers(observations, masks)
        kept = (probabilities + 1e-9) * good
        error = probabilities - kept / kept.sum(axis=1, keepdims=True)
        for weights, mean, square, given in reversed(
            [*zip(self.weights, self.means, self.squares, inputs, strict=True)]
        ):
            gradient = np.vstack([error.sum(axis=0), given.T @ error])
            error = error @ weights[1:].T * (given > 0)
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient**2 - square)
            weights -= 1e-3 * mean / (np.sqrt(square) + 1e-6)

    def __call__(self, observations: Floats, masks: Masks) -> Floats:
        """As a batched policy, which always plays the likeliest move."""
        probabilities = self.layers(observations, masks)[-1]
        likeliest = np.zeros_like(probabilities)
        likeliest[np.arange(len(masks)), probabilities.argmax(axis=1)] = 1
        return likeliest


def train() -> dict[str, Network]:
    data, random = parlour.sample("teeko", 300_000, seed=1), np.random.default_rng(1)
    good = data.move_values == data.value[:, None]
    network = Network([data.observation[0].size, 256, 256, good.shape[1]], random)
    checkpoints = {}
    for step in range(1, CHECKPOINTS[-1] + 1):
        rows = random.integers(len(good), size=BATCH)
        network.learn(data.observation[rows], data.legal_mask[rows], good[rows])
        if step in CHECKPOINTS:
            checkpoints[f"step-{step}"] = copy.deepcopy(network)
    return checkpoints


def plot(audits: list[parlour.Fields], file: Path) -> None:
    shares = 100 * np.array([audit.mistake_share for audit in audits])
    errors = np.abs(100 * np.array([audit.interval for audit in audits]).T - shares)
    figure = Figure(figsize=(6, 4), layout="constrained")
    axes = figure.subplots()
    axes.errorbar(CHECKPOINTS, shares, errors, marker="o", capsize=3)
    axes.set(xscale="log", xlabel="Training steps", ylabel="Mistakes (% of positions)", ylim=0)
    axes.set_title("Teeko: moves that throw away a win or a draw")
    figure.savefig(file)


def main(out: Path) -> None:
    checkpoints = train()
    engines = {**checkpoints, "uct": "uct:iterations=100"}
    print(
        parlour.tournament(
            games=["teeko"], engines=engines, rounds=20, openings={"random": 2}, out=out
        )
    )
    # Another seed draws other positions than those of the training.
    audits = [parlour.audit("teeko", one, sample=20_000, seed=2) for one in checkpoints.values()]
    for (name, network), sampled in zip(checkpoints.items(), audits, strict=True):
        exact = parlour.audit("teeko", network)
        print(
            f"{name}: {sampled.mistake_share:.1%} mistakes, exploitability {exact.exploitability}"
        )
        print("  as the first player it falls short after", *exact.seats[0].line or ["no line"])
    plot(audits, out / "error.png")


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "results/teeko-training"))
