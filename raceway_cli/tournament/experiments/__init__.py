"""Games of built-in bots that are not stored: `sweep`, `train` and `analyze --rollouts`."""
