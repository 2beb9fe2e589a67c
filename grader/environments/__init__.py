"""Environments. Only `env` imports gymnasium, so that judging a run need not."""
