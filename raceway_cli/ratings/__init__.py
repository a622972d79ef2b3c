"""Plain outcomes in, ratings and verdicts out; no I/O."""
