"""One game as a page: its circuit or its state, the commentary, the chances and the mistakes."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from hashlib import sha256

from msgspec import structs

from raceway_cli.analysis.reports import GameReview
from raceway_cli.engine.record import Record
from raceway_cli.engine.setup import Setup
from raceway_cli.engine.view import BoardView
from raceway_cli.views.drawing.palette import ink_on
from raceway_cli.views.drawing.svg import SVG_NAMESPACE, number, swatch
from raceway_cli.views.drawing.track import TrackDrawing
from raceway_cli.views.pages.document import render, shared_files
from raceway_cli.views.pages.frames import ReplayFrames
from raceway_cli.views.pages.scenes import scene_of

_SCRIPTS = ("circuit.js", "state.js", "table.js", "controls.js", "show.js", "replay.js")
_ASSETS = ("replay.css", "show.css", *_SCRIPTS)


def replay_page(
    record: Record,
    review: GameReview | None,
    *,
    show_seed: bool = True,
    private_seats: Collection[int] | None = None,
    links: Sequence[tuple[str, str]] = (),
    shared: str | None = None,
) -> str:
    """The whole HTML file. `review` is of this record, if its game can be judged.

    `info`, standard error and a fault's detail are there only for the `private_seats`, which by
    default are all. `links` are (text, address) pairs that lead back. `shared` is the address of a
    folder that holds `replay_assets`; without it the page needs no other file.
    """
    board, seats = _board(record.setup), range(len(record.bots))
    scene = scene_of(board.view if board else None)
    replay = ReplayFrames(record, review, scene, seats if private_seats is None else private_seats)
    paints = [scene.paint(seat) for seat in seats]
    data: dict[str, object] = {
        "frames": replay.frames,
        "cars": list(replay.cars),
        "pieces": [structs.asdict(piece) | {"ink": ink_on(piece.paint)} for piece in replay.pieces],
        "chances": [[at, [round(c, 3) for c in chances]] for at, chances in replay.chances.items()],
        "turns": replay.turns,
        "decisions": replay.decisions,
        "ranks": record.outcome.ranks,
        "paints": paints,
    }
    if board:
        data["length"] = board.track.circuit.length
        data["locations"] = {at: board.locations[at] for at in _visited_locations(replay)}
        starts = [frame.route[0] for frame in replay.frames if frame.linked]
        data["links"] = {start: board.track.links[start].curve for start in starts}
    return render(
        "replay.html",
        title=f"{' v. '.join(record.bots)} · {board.view.title if board else record.setup.game}",
        assets=_ASSETS,
        data=data,
        shared=shared,
        links=links,
        names=record.bots,
        seed=record.seed if show_seed else None,
        paints=paints,
        inks=[ink_on(paint) for paint in paints],
        board=board,
        replay=replay,
        game=f"{board.view.title} on {board.view.board}" if board else record.setup.title,
        review=review,
        curves=[_curve(replay, seat) for seat in seats],
        mistakes=sorted(replay.mistakes.items(), key=lambda entry: -entry[1].cost),
    )


def replay_assets(setup: Setup) -> dict[str, str]:
    """The text, by file name, of what this set-up's pages expect in their shared folder."""
    board = _board(setup)
    return shared_files(_ASSETS) | ({board.file_name: board.file} if board else {})


class _Board:
    """The parts of the page that all games of a set-up have in common."""

    def __init__(self, view: BoardView) -> None:
        self.view = view
        self.track = track = TrackDrawing(view)
        self.locations = {
            key: [round(n, 1) for n in location] for key, location in track.locations().items()
        }
        self.legend = [(swatch(face), meaning) for face, meaning in view.whole_legend()]
        self.drawing = track.svg(xmlns=SVG_NAMESPACE, **track.box)
        self.file = self.drawing.encode("ascii", "xmlcharrefreplace").decode()
        self.file_name = sha256(self.file.encode()).hexdigest()[:12] + ".svg"


@lru_cache(8)
def _board(setup: Setup) -> _Board | None:
    view = setup.view()
    return _Board(view) if view else None


def _visited_locations(replay: ReplayFrames) -> list[int]:
    locations = {car.location for car in replay.cars if car.location is not None}
    return sorted(locations.union(*(frame.route + frame.better for frame in replay.frames)))


def _curve(replay: ReplayFrames, seat: int) -> str:
    """A seat's winning chances, as points in percent of the plot's width and height."""
    last = len(replay.frames) - 1
    return " ".join(
        f"{number(100 * frame / last)},{number(100 - 100 * chances[seat])}"
        for frame, chances in replay.chances.items()
    )
