"""Monza's legal moves the slow way: every path is listed, and nothing is remembered."""

from itertools import combinations


def steps(spaces, a):
    return [
        b
        for b in spaces
        if b.color != "tire"
        and (a.lane is None or b.lane is None or abs(a.lane - b.lane) <= 1)
        and b.back <= a.front < b.front
    ]


def paths(spaces, space, dice, tiles):
    """Each path from `space`, with the tiles that it spends."""
    yield [], []
    for to in steps(spaces, space):
        die = [color for color in dice if to.color in (color, "finish")][:1]
        tile = [] if die else [color for color in tiles if to.color in (color, "finish")][:1]
        if die or tile:
            for path, spent in paths(spaces, to, without(dice, die), without(tiles, tile)):
                yield [to.id, *path], tile + spent


def without(colors, paid):
    left = list(colors)
    for color in paid:
        left.remove(color)
    return left


def legal_moves(setup, decision):
    rules, spaces, state = setup.rules, setup.board.spaces, decision.state
    mover, finish = state.cars[decision.seat], spaces[-1].id

    def by_color(colors):
        return len(colors), [rules.colors.index(color) for color in colors]

    if decision.kind == "reroll":
        picks = {pick for n in range(len(state.dice) + 1) for pick in combinations(state.dice, n)}
        return [{"reroll": pick} for pick in sorted(picks, key=by_color)]

    others = {
        car.space: seat
        for seat, car in enumerate(state.cars)
        if car is not mover and not car.out and car.space not in (0, finish)
    }
    here = spaces[mover.space]
    if decision.kind == "bonus":
        empty = [to.id for to in steps(spaces, here) if to.id not in (*others, finish)]
        found = [([], []), *(([to], []) for to in empty)]
    else:
        tiles = mover.tiles if decision.kind == "move" else ()
        found = paths(spaces, here, state.dice, tiles)

    distinct = {}
    for path, spent in sorted(found):
        to, tiles = (path or [here.id])[-1], tuple(sorted(spent, key=rules.colors.index))
        move = {"to": to, "progress": spaces[to].front, "path": tuple(path), "tiles": tiles}
        order = -move["progress"], len(path), len(tiles), to, by_color(tiles)[1]
        move |= {"bumps": others.get(to), "finishes": to == finish}
        distinct.setdefault((to, len(path), tiles), (order, move))
    moves = [move for _, move in sorted(distinct.values(), key=lambda entry: entry[0])]
    if rules.path == "longest" and decision.kind != "bonus":
        return [move for move in moves if is_longest(move, moves)]
    return moves


def is_longest(move, moves):
    rivals = [other for other in moves if other["tiles"] == move["tiles"]]
    if any(other["finishes"] for other in rivals):
        return move["finishes"]
    return all(len(other["path"]) <= len(move["path"]) for other in rivals)
