"""A position as a fixed number of figures from 0 to 1, for anything that learns to play."""

from array import array
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Generic

from raceway_cli.engine.evaluator import P
from raceway_cli.engine.position import Position

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Features(Generic[P]):
    """Shows the positions of one set-up and seat count from a seat's point of view.

    Every position has `size` features, each from 0 to 1, whether a decision or dice are due or the
    game is over. The seat's own pieces come first, and then the others' in the order of play.
    """

    def __init__(self, size: int) -> None:
        self.size = size

    def write(self, position: P, seat: int, row: Any, at: int) -> None:
        """Write the features into `row` from index `at` on, where it holds zeros."""
        raise NotImplementedError

    def array(self, position: P, seat: int) -> "NDArray[np.float32]":
        """The features as a new array."""
        import numpy as np

        row = array("f", bytes(4 * self.size))
        self.write(position, seat, row, 0)
        return np.array(row, np.float32)


class StateFeatures(Features[Position]):
    """The features that a function lists for a state and a seat. Others are clipped to 0 to 1."""

    def __init__(self, observe: Callable[[Any, int], Sequence[float]], size: int) -> None:
        super().__init__(size)
        self._observe = observe

    def write(self, position: Position, seat: int, row: Any, at: int) -> None:
        observed: Sequence[Any] = self._observe(position.state, seat)
        if len(observed) != self.size:
            raise ValueError(
                f"{position.setup.game}: `observe` gives {len(observed)} numbers for this state, "
                f"but {self.size} for the first"
            )
        for index, feature in enumerate(observed):
            row[at + index] = min(max(float(feature), 0.0), 1.0)


def saturated(count: float, half: float) -> float:
    """A count with no upper limit as a feature, which is 0.5 at `half`."""
    return count / (count + half)
