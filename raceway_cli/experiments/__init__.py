"""What plays until a question is settled: compare, tune, sweep, train and rollouts."""
