"""The types of numpy's arrays, as evaluators and solvers use them."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
