"""Train a policy for Rolling Raceway with MaskablePPO, and save its weights for bot.py."""

import sys
from pathlib import Path

import numpy as np
from sb3_contrib import MaskablePPO

from raceway_cli.envs import gym_env

steps = int(sys.argv[1]) if sys.argv[1:] else 100_000
env = gym_env(rules="rolling-raceway", opponents=["greedy"], reward="advantage")
# A move's advantage already counts the rest of the game, so later rewards are left out.
model = MaskablePPO("MlpPolicy", env, gamma=0, learning_rate=0.001, batch_size=512, seed=1)
model.learn(steps)

# The bot needs only the layers from an observation to the actions' scores, and so no torch.
layers = [*model.policy.mlp_extractor.policy_net, model.policy.action_net]
arrays = [array.detach().numpy() for layer in layers for array in layer.parameters()]
np.savez(Path(__file__).with_name("policy.npz"), *arrays)
