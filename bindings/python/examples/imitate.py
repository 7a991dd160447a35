"""Teaches a small network to pick the teacher's moves. It needs `pip install torch`."""

import gymnasium
import numpy as np
import torch
from torch import nn

import augur2048

STEPS = 8000
torch.manual_seed(0)
teacher = augur2048.Player("champion", depth=3)
network = nn.Sequential(
    nn.Linear(16 * 18, 128), nn.ReLU(), nn.Linear(128, 64), nn.ReLU(), nn.Linear(64, 1)
)
optimiser = torch.optim.Adam(network.parameters())
schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.005, total_steps=STEPS)


def scores(boards: np.ndarray, legal: np.ndarray) -> torch.Tensor:
    """The network scores the board that each move leaves."""
    after = augur2048.afterstates(boards).boards
    one_hot = torch.from_numpy(np.eye(18, dtype=np.float32).take(after, axis=0))
    return network(one_hot.flatten(2))[..., 0].masked_fill(~torch.tensor(legal), -1e9)


# The student plays, so the teacher labels the boards that the student will meet.
envs = gymnasium.make_vec("augur2048/Game-v0", 256, autoreset_mode="SameStep")
boards, info = envs.reset(seed=1)
for _ in range(STEPS):
    logits = scores(boards, info["action_mask"])
    loss = nn.functional.cross_entropy(logits, torch.from_numpy(teacher.moves(boards)))
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
    schedule.step()
    boards, *_, info = envs.step(logits.argmax(1))


def student(boards: np.ndarray, legal: np.ndarray) -> torch.Tensor:
    return scores(boards, legal).argmax(1)


print(augur2048.compare(teacher, student, games=1000, seed=1_000_000))
