"""Keeping numpy to one thread in processes of our own, which already take a core each."""

import os
from importlib import import_module

_VARIABLES = "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"


def load_numpy_on_one_thread() -> None:
    """Import numpy, which reads the limit as it loads. Bots that start later do not inherit it."""
    unset = [name for name in _VARIABLES if name not in os.environ]
    os.environ.update(dict.fromkeys(unset, "1"))
    try:
        import_module("numpy")
    finally:
        for name in unset:
            del os.environ[name]
