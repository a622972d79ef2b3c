"""Trained weights as they are stored and sent: those that come with raceway, and a user's own."""

import os
from functools import lru_cache
from hashlib import sha256
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from raceway_cli.engine.setup import Setup
from raceway_cli.errors import BadInput
from raceway_cli.system.files import unreadable, write_whole
from raceway_cli.text import counted

if TYPE_CHECKING:
    from raceway_cli.analysis.learning.network import Network

FORMAT = 1
AFTERSTATES_FORMAT = 2
"""The same file, for a network that judges positions just after a move."""

SHIPPED = Path(__file__).with_name("shipped")
MAX_BYTES = 100_000_000
_NUMBER = "<f4"


class Weights(Struct, frozen=True, kw_only=True):
    """A network for one set-up and seat count. As a file, it is MessagePack."""

    format: int = FORMAT
    setup: str
    title: str
    players: int
    games: int
    """How many games of self-play it has learnt from."""
    widths: tuple[int, ...]
    numbers: bytes
    hash: str

    @classmethod
    def of(
        cls, network: "Network", setup: Setup, players: int, games: int, afterstates: bool = False
    ) -> "Weights":
        widths = len(network.layers[0]) - 1, *(layer.shape[1] for layer in network.layers)
        numbers = b"".join(layer.astype(_NUMBER).tobytes() for layer in network.layers)
        return cls(
            format=AFTERSTATES_FORMAT if afterstates else FORMAT,
            setup=setup.digest,
            title=setup.title,
            players=players,
            games=games,
            widths=widths,
            numbers=numbers,
            hash=_hash(widths, numbers),
        )

    def network(self) -> "Network":
        import numpy as np

        from raceway_cli.analysis.learning.network import Network

        numbers, layers = np.frombuffer(self.numbers, _NUMBER), []
        for inputs, outputs in pairwise(self.widths):
            layer, numbers = np.split(numbers, [(inputs + 1) * outputs])
            layers.append(layer.reshape(-1, outputs))
        return Network(layers)

    def save(self, path: Path) -> None:
        write_whole(path, msgspec.msgpack.encode(self))


def file_name(setup: Setup, players: int) -> str:
    """What the weights of a set-up and seat count are called in a folder."""
    return f"{setup.digest}-{players}.weights"


def read_weights(path: Path, setup: Setup, players: int) -> Weights:
    """The weights in a file, or this set-up's in a folder. Raises BadInput if they do not fit."""
    if path.is_dir():
        if found := weights_in(path, setup, players):
            return found
        raise BadInput(f"{path}: there are no weights for {_subject(setup.title, players)} here")
    try:
        with path.open("rb") as file:
            weights = msgspec.msgpack.decode(file.read(MAX_BYTES), type=Weights)
    except OSError as error:
        raise unreadable(path, error) from None
    except (ValueError, RecursionError):
        raise BadInput(f"{path}: this is not a whole file of `raceway train`") from None
    if weights.format not in (FORMAT, AFTERSTATES_FORMAT):
        raise BadInput(f"{path}: another version of raceway made these weights; train new ones")
    if not _is_whole(weights):
        raise BadInput(f"{path}: the weights are damaged; remove the file, and train new ones")
    if (weights.setup, weights.players) != (setup.digest, players):
        theirs, ours = _subject(weights.title, weights.players), _subject(setup.title, players)
        raise BadInput(
            f"{path}: these weights are for {theirs}, "
            + ("under other rules or on another board" if theirs == ours else f"not for {ours}")
        )
    return weights


def weights_in(folder: Path, setup: Setup, players: int) -> Weights | None:
    """The set-up's weights, if the folder has them."""
    path = folder / file_name(setup, players)
    return read_weights(path, setup, players) if path.is_file() else None


@lru_cache(16)
def shipped_weights(setup: Setup, players: int) -> Weights | None:
    """The weights that come with raceway. A set-up that has an exact solution has none."""
    return weights_in(SHIPPED, setup, players)


def named_weights(path: str | Path | None) -> Path | None:
    """The weights that a user has named, if any. Raises BadInput if there is no such path."""
    if path == "":
        raise BadInput("the path of the weights is empty")
    if path is not None and not os.path.exists(path):
        raise unreadable(Path(path), FileNotFoundError())
    return None if path is None else Path(path)


def _subject(title: str, players: int) -> str:
    return f"{title} at {counted(players, 'seat')}"


def _hash(widths: tuple[int, ...], numbers: bytes) -> str:
    return sha256(msgspec.json.encode(widths) + numbers).hexdigest()[:16]


def _is_whole(weights: Weights) -> bool:
    widths = weights.widths
    size = 4 * sum((inputs + 1) * outputs for inputs, outputs in pairwise(widths))
    fits = len(widths) > 2 and min(widths) > 0 and widths[-1] == weights.players
    return fits and size == len(weights.numbers) and weights.hash == _hash(widths, weights.numbers)
