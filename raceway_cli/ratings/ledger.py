"""The outcomes to be rated, in flat arrays: about 35 bytes for a game of four."""

import pickle
import zlib
from array import array
from collections.abc import Iterator, Sequence
from hashlib import blake2b

from raceway_cli.errors import BadInput

MAX_BOTS = 2_000  # the fit holds a few square matrices of this size, and inverts one
PAGE_GAMES = 32_768


class Numbering(dict[str, int]):
    """Gives each bot a number when its name is first looked up."""

    def __missing__(self, name: str) -> int:
        if len(self) == MAX_BOTS:
            raise BadInput(f"these games have more than {MAX_BOTS:,} bots, the most to be rated")
        self[name] = number = len(self)
        return number


class Page:
    """Some games, which share no seed with those on another page."""

    def __init__(self) -> None:
        # By game.
        self.sizes = bytearray()
        self.seeded = bytearray()
        self.hashes = bytearray()  # eight bytes each, the same on every machine
        # By seat, game after game.
        self.bots = array("H")
        self.ranks = array("f")
        self.luck = array("f")  # ends with the last game that had any
        self.forfeits = array("q")  # positions in the arrays above


class Ledger:
    """Games in any order, of 1 to 16 seats each. Fill it with `add`, then pass it to a fit."""

    def __init__(self) -> None:
        self.numbers = Numbering()
        self._page = Page()
        self._full_pages: list[bytes] = []

    def turn_page(self) -> None:
        """Promise that no seed so far will come again. Full pages are then packed small."""
        if len(self._page.sizes) >= PAGE_GAMES:
            self._full_pages.append(zlib.compress(pickle.dumps(self._page), 1))
            self._page = Page()

    def pages(self) -> Iterator[Page]:
        for packed in self._full_pages:
            yield pickle.loads(zlib.decompress(packed))
        yield self._page

    def add(
        self,
        seed: str | None,
        bots: Sequence[str],
        ranks: Sequence[int],
        forfeits: Sequence[int] = (),
        luck: Sequence[float] | None = None,
    ) -> None:
        """Enter a game. `bots`, `ranks` and `luck` are by seat; `forfeits` lists seats.

        Games with one seed form a deal, and a game with none is its own. The caller has
        checked the shapes, and dropped any repeats.
        """
        page = self._page
        first_seat = len(page.bots)
        page.bots.fromlist([*map(self.numbers.__getitem__, bots)])
        page.ranks.fromlist([*ranks])
        if forfeits:
            page.forfeits.extend(first_seat + seat for seat in forfeits)
        if luck is not None:
            page.luck.frombytes(bytes(page.luck.itemsize * (first_seat - len(page.luck))))
            page.luck.fromlist([*luck])
        page.sizes.append(len(bots))
        page.seeded.append(seed is not None)
        if seed is None:
            # Its fold must not depend on the order of games, and its luck is as good as a seed.
            seed = "" if luck is None else repr([*luck])
        hasher = _HASHER.copy()  # quicker than making one
        hasher.update(seed.encode("utf-8", "surrogatepass"))
        page.hashes += hasher.digest()


_HASHER = blake2b(digest_size=8)
