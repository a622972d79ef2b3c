"""A position as a fixed number of figures from 0 to 1, for anything that learns to play."""

from array import array
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Generic, cast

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
        row = zeros(self.size)
        self.write(position, seat, row, 0)
        return as_numpy(row)

    def after_moves(self, position: P) -> "NDArray[np.float32]":
        """A row for each legal move: the features after it, as the seat that makes it sees them."""
        rows = zeros(position.choices * self.size)
        for index in range(position.choices):
            self.write(cast(P, position.after(index)), position.seat, rows, index * self.size)
        return as_numpy(rows).reshape(-1, self.size)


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
        for value in observed:
            if value:  # most are 0
                feature = float(value)
                row[at] = 1.0 if feature > 1 else max(feature, 0.0)
            at += 1


def zeros(count: int) -> Any:
    """Room for so many features. It is quicker to write to than an array of numpy's."""
    return array("f", [0]) * count


def as_numpy(features: Any) -> "NDArray[np.float32]":
    """An array of numpy's over the same memory."""
    import numpy as np

    return np.frombuffer(features, np.float32)


def saturated(count: float, half: float) -> float:
    """A count with no upper limit as a feature, which is 0.5 at `half`."""
    return count / (count + half)
