"""Trains an agent with masked PPO. It needs `pip install sb3-contrib`."""

import gymnasium
import numpy as np
from gymnasium.wrappers import TransformObservation, TransformReward
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env

import augur2048

ONE_HOT = np.eye(18, dtype=np.float32)


def make_env() -> gymnasium.Env:
    env = gymnasium.make("augur2048/Game-v0")
    env = TransformReward(env, lambda points: points / 200)
    space = gymnasium.spaces.Box(0, 1, (4, 4, 18))
    return TransformObservation(env, lambda board: ONE_HOT[board], space)


envs = make_vec_env(make_env, n_envs=128)
settings = {"n_steps": 32, "batch_size": 512, "n_epochs": 3, "learning_rate": 0.001}
model = MaskablePPO("MlpPolicy", envs, gae_lambda=0.85, seed=0, **settings)
model.learn(2_000_000)


def ppo(boards: np.ndarray, legal: np.ndarray) -> np.ndarray:
    return model.predict(ONE_HOT[boards], action_masks=legal, deterministic=True)[0]


print(augur2048.compare("random", ppo, games=1000, seed=1_000_000))
