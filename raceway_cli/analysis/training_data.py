"""Recorded decisions as numpy's arrays, in an `.npz` file to train on."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from raceway_cli.analysis.decisions import Exported
from raceway_cli.engine.evaluator import Evaluator
from raceway_cli.engine.features import Features
from raceway_cli.engine.setup import Setup
from raceway_cli.reporter import end_progress, show_progress

_BY_DECISION = {
    "game": np.str_,
    "bot": np.str_,
    "seat": np.int64,
    "move": np.int64,
    "win_share": np.float64,
    "counts": np.int64,
    "observation": np.float32,
}


def write_arrays(
    file: BinaryIO,
    setup: Setup,
    features: Features,
    games: Callable[[], Iterable[Exported]],
    evaluator: Evaluator | None,
) -> None:
    """Write the games' decisions. With an evaluator their moves have values.

    The moves' features may not fit in memory, so they are written from a second call of `games`.
    """
    arrays, total = _small_arrays(features, games(), evaluator)
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, array in {"setup": np.array(setup.digest), **arrays}.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array)
        shape = int(arrays["counts"].sum()), features.size
        header = {"descr": np.dtype(np.float32).str, "fortran_order": False, "shape": shape}
        with archive.open("moves.npy", "w", force_zip64=True) as member:
            np.lib.format.write_array_header_1_0(member, header)
            for done, game in enumerate(games()):
                show_progress(done, total, "writing their moves")
                for position, _ in game.decisions():
                    member.write(features.after_moves(position).tobytes())
    end_progress()


def _small_arrays(
    features: Features, games: Iterable[Exported], evaluator: Evaluator | None
) -> tuple[dict[str, Any], int]:
    """All but the moves' features, and the number of games."""
    columns: dict[str, list[Any]] = defaultdict(list)
    values, done = [np.zeros(0)], 0
    for done, game in enumerate(games, 1):
        show_progress(done, None, "reading their decisions")
        decisions, shares = list(game.decisions()), game.record.win_shares()
        for position, move in decisions:
            seat = position.seat
            columns["game"].append(game.game)
            columns["bot"].append(game.record.bots[seat])
            columns["seat"].append(seat)
            columns["move"].append(-1 if move is None else move)
            columns["win_share"].append(shares[seat])
            columns["counts"].append(position.choices)
            columns["observation"].append(features.array(position, seat))
        if evaluator:
            values += map(np.array, evaluator.each_move_values([at for at, _ in decisions]))
    end_progress()

    arrays: dict[str, Any] = {n: np.array(columns[n], kind) for n, kind in _BY_DECISION.items()}
    arrays["observation"] = arrays["observation"].reshape(-1, features.size)
    arrays["starts"] = arrays["counts"].cumsum() - arrays["counts"]
    if evaluator:
        arrays |= {"values": np.concatenate(values).round(9), "exact": np.array(evaluator.exact)}
    return arrays, done
