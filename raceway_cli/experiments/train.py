"""Training `master` for some minutes, and keeping the new weights only if they prove better."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from time import monotonic

from msgspec import Struct, structs

from raceway_cli.analysis.evaluators import Evaluators, usual_opponent
from raceway_cli.analysis.learning.learner import Learner
from raceway_cli.analysis.learning.weights import Weights, file_name, read_weights, weights_in
from raceway_cli.bots.home import Home
from raceway_cli.engine.evaluator import Unsolved
from raceway_cli.engine.setup import Setup
from raceway_cli.errors import BadInput
from raceway_cli.experiments.unstored_games import score_deal
from raceway_cli.players.builtin import MASTER, make_builtin
from raceway_cli.ratings.lead import Lead, Score
from raceway_cli.reporter import end_progress, note, show_progress
from raceway_cli.system.files import writing
from raceway_cli.system.locks import locked
from raceway_cli.system.pool import Pool

MEASURING = 0.12  # the share of the time for each match at the end
CHECKING = 0.04  # and for the check against `greedy`
LEAST_DEALS = 10
OPEN_DEALS = 200  # how far a close check is played on
_SAVE_EVERY = 10  # seconds
_TASK_SECONDS = 1.0


class Strength(Struct, frozen=True):
    """How some weights did among copies of an `opponent`, on fresh dice and with luck taken out.

    `elo` is their lead, and `error` half of its 95% interval.
    """

    opponent: str
    deals: int
    win_share: float
    elo: float
    error: float


class Training(Struct, frozen=True):
    """What a run of `train` came to.

    - `games`: those of self-play in this run; `total_games` counts earlier runs too.
    - `against_previous`: the new weights against those that `master` had; null if it had none.
    - `against_greedy`: the new weights against `greedy`, which they must not trail; null if the
      game has none, or if they did not beat the previous.
    - `improved`: whether `master` now plays by the new weights.
    - `weights`, `file`: the hash and the file of those that it plays by. Shipped ones have no file.
    - `strength`: how those do against `expert`, or the best built-in that the game has.

    If `master` still has no weights, the last three are null.
    """

    players: int
    games: int
    total_games: int
    against_previous: Strength | None
    against_greedy: Strength | None
    improved: bool
    weights: str | None
    file: str | None
    strength: Strength | None


class Trainer:
    """Trains one set-up and seat count on so many workers, in a home."""

    def __init__(self, setup: Setup, players: int, home: Home, workers: int, seed: str) -> None:
        self._setup, self._players, self._home = setup, players, home
        self._workers, self._seed = workers, seed
        self._evaluators = Evaluators(setup, players, home.cache)
        self._file = home.weights / file_name(setup, players)
        # Training goes on from here, whether or not it has yet done better than `master`.
        self._checkpoint = self._file.with_suffix(".checkpoint")

    def train(self, seconds: float) -> Training:
        """Learn and measure, in about so many seconds in all. Raises BadInput."""
        setup, players, home = self._setup, self._players, self._home
        self._check()
        with self._locked(), Pool(self._workers) as pool:
            start = weights_in(home.weights, setup, players) or self._evaluators.weights
            if self._checkpoint.is_file():
                start = read_weights(self._checkpoint, setup, players)
            learner = Learner(self._evaluators, self._seed, start)
            games_before, for_match, began = learner.games, seconds * MEASURING, monotonic()
            for_check = seconds * CHECKING if setup.greedy() else 0
            if start:
                note(f"Going on from weights that have had {start.games:,} games.")
            previous = self._own_unless_weak(pool, for_check) or self._evaluators.weights
            for_learning = seconds - for_check - for_match * (2 if previous else 1)
            self._learn(learner, pool, max(for_learning - (monotonic() - began), for_learning / 2))

            new, check = learner.weights, None
            trial = self._measure(pool, new, previous, for_match) if previous else None
            improved = trial is None or trial.elo > trial.error
            if improved and setup.greedy():
                check = self._measure(pool, new, "greedy", for_check, is_check=True)
                improved = check.elo >= 0
            if improved:
                new.save(self._file)
                self._checkpoint.unlink()
            best = new if improved else previous
            rival = "expert" if self._evaluators.estimate() else usual_opponent(setup)
            return Training(
                players=players,
                games=learner.games - games_before,
                total_games=learner.games,
                against_previous=trial,
                against_greedy=check,
                improved=improved,
                weights=best.hash if best else None,
                file=str(self._file) if self._file.is_file() else None,
                strength=self._measure(pool, best, rival, for_match) if best else None,
            )

    def _own_unless_weak(self, pool: Pool, seconds: float) -> Weights | None:
        """The home's weights. An earlier release kept any, so those that trail are set aside."""
        own = weights_in(self._home.weights, self._setup, self._players)
        if own and self._setup.greedy():
            lead = self._play(pool, own, "greedy", seconds, is_check=False)
            if lead.elo < 0 and not _is_close(lead, self._players):
                with writing(aside := self._file.with_suffix(".weak")):
                    self._file.replace(aside)
                note(f"The previous weights clearly trail `greedy`, so they are now in {aside}.")
                return None
        return own

    def _check(self) -> None:
        if self._players < 2:
            raise BadInput("one player alone always wins, so there is nothing to learn")
        with suppress(Unsolved):
            self._evaluators.exact()
            raise BadInput(
                f"{self._setup.title} has an exact solution at {self._players} seats, which "
                "`master` plays, so there is nothing to learn"
            )

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with ExitStack() as stack:
            with writing(self._home.weights):
                try:
                    stack.enter_context(locked(self._file.with_suffix(".lock"), wait=False))
                except BlockingIOError:
                    raise BadInput("another `train` is at work on the same weights") from None
            yield

    def _learn(self, learner: Learner, pool: Pool, seconds: float) -> None:
        began = saved = monotonic()
        games_before, done = learner.games, 0.0
        show_progress(0, None, "learning")
        try:
            while done < 1:
                left = seconds * (1 - done)
                learner.learn_round(pool, self._workers, done, min(left, _TASK_SECONDS))
                done, games = (monotonic() - began) / seconds, learner.games - games_before
                show_progress(games, round(games / min(done, 1)), "learning")
                if monotonic() - saved > _SAVE_EVERY:
                    learner.weights.save(self._checkpoint)
                    saved = monotonic()
        except KeyboardInterrupt:
            end_progress()
            note("To go on from here, run the same command.")
            raise
        finally:
            learner.weights.save(self._checkpoint)
        end_progress()

    def _measure(
        self,
        pool: Pool,
        weights: Weights,
        rival: Weights | str,
        seconds: float,
        is_check: bool = False,
    ) -> Strength:
        lead = self._play(pool, weights, rival, seconds, is_check)
        assert lead.adjusted_share is not None and lead.error is not None
        return Strength(_name_of(rival), lead.deals, lead.adjusted_share, lead.elo, lead.error)

    def _play(
        self, pool: Pool, weights: Weights, rival: Weights | str, seconds: float, is_check: bool
    ) -> Lead:
        """Play for about so long. A check goes on for a while if it cannot yet tell who leads."""
        name, if_close = _name_of(rival), OPEN_DEALS if is_check else LEAST_DEALS
        lead, began, left = Lead(self._players, adjust_luck=True), monotonic(), seconds
        show_progress(0, None, f"against {name}")
        while left > 0 or lead.deals < (
            if_close if _is_close(lead, self._players) else LEAST_DEALS
        ):
            match = (
                structs.replace(self._evaluators, given=weights),
                rival,
                min(left, _TASK_SECONDS),
            )
            # The hash is in the seed, so no dice that chose some weights also measure them.
            seed = f"{self._seed}/{weights.hash}/{name}/{is_check}/{lead.deals}"
            tasks = [(*match, f"{seed}/{worker}") for worker in range(self._workers)]
            for scores in pool.map(_play_deals, tasks):
                for score in scores:
                    lead.add([score])
            left, games = began + seconds - monotonic(), lead.deals * self._players
            total = round(games * seconds / (seconds - max(left, 0)))
            show_progress(games, total, f"against {name}")
        end_progress()
        return lead


def _name_of(rival: Weights | str) -> str:
    return rival if isinstance(rival, str) else "the previous weights"


def _is_close(lead: Lead, players: int) -> bool:
    """Whether the 95% interval of the win share holds a fair one."""
    return abs(lead.mean - 1 / players) <= (lead.mean_error or 0)


def _play_deals(task: tuple[Evaluators, Weights | str, float, str]) -> list[Score]:
    """Play the evaluators' weights among copies of a rival for some seconds, on a seed's deals.

    The rival is other weights, or a built-in's name."""
    evaluators, rival, seconds, seed = task
    deadline, own = monotonic() + seconds, make_builtin(MASTER, evaluators)
    name, theirs = (rival, None) if isinstance(rival, str) else (MASTER, rival)
    rivals = [
        make_builtin(name, structs.replace(evaluators, given=theirs))
        for _ in range(evaluators.players - 1)
    ]
    scores: list[Score] = []
    while not scores or monotonic() < deadline:
        dice = f"{seed}/{len(scores)}"
        scores.append(
            score_deal(
                evaluators.setup, [own] * evaluators.players, rivals, dice, evaluators.best()
            )
        )
    return scores
