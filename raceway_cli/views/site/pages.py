"""The files of a site: the standings, a page for each bot, and the chosen games."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

import msgspec

from raceway_cli.analysis.reports import GameReview
from raceway_cli.engine.record import Record
from raceway_cli.ratings.leaderboard import Meeting
from raceway_cli.reporter import end_progress, show_progress
from raceway_cli.reports.standings import Standings
from raceway_cli.results.entrants import later_than_playing
from raceway_cli.results.reader import open_results
from raceway_cli.results.replay_file import encode_replay
from raceway_cli.system.output_folder import file_names
from raceway_cli.system.pool import Pool
from raceway_cli.views import leaderboard_figures as figures
from raceway_cli.views.pages.document import render, shared_files
from raceway_cli.views.pages.leaderboard import ASSETS, leaderboard_context, record_of, title_of
from raceway_cli.views.pages.replay import replay_assets, replay_page
from raceway_cli.views.site.choice import BotGames, choose_games
from raceway_cli.views.site.contents import CONTENTS_FILE, ListedGame, SiteContents
from raceway_cli.views.site.games import PublicGame, PublicRace, review_all
from raceway_cli.views.site.projector import PROJECTOR_ASSETS, PROJECTOR_FILE, projector_page
from raceway_cli.views.story import FAULT_EXPLANATIONS

_GAMES_A_WORKER = 100  # fewer take less time than a worker needs to start


class Site:
    """The site of some standings, with at most `games_a_bot` games chosen for each bot."""

    def __init__(self, standings: Standings, games_a_bot: int) -> None:
        self.games: dict[str, PublicGame] = {}
        """The games shown, by their files, once `files` has chosen them."""
        self._standings = standings
        self._games_a_bot = games_a_bot
        self._title = title_of(standings)
        self._rows = {row.bot: row for row in standings.leaderboard.standings}
        self._unranked = {entry.bot: entry.reason for entry in standings.unranked}
        names = file_names(self._rows.keys() | self._unranked.keys())
        self.bot_files = {bot: f"{name}.html" for bot, name in names.items()}

    def files(self, cache: Path, workers: int) -> Iterator[tuple[str, bytes]]:
        """Each file's path and content. `cache` is where solutions are kept."""
        with ExitStack() as stack:
            races = []
            for path, names in self._standings.public_names.items():
                results = stack.enter_context(open_results(path))
                name = self._standings.race_of(path)
                races.append(PublicRace(name, results, names, self._rows, cache))
            most_games = min(self._standings.leaderboard.games, len(self._rows) * self._games_a_bot)
            pool = stack.enter_context(Pool(min(workers, most_games // _GAMES_A_WORKER + 1)))
            choices = choose_games(races, list(self._rows), self._games_a_bot, pool)
            deciding = [game for race in races for game in self._deciding_games(race)]
            review_all(deciding, pool)
            chosen = [game for own in choices.values() for game in own.chosen]
            self.games = {game.file: game for game in [*chosen, *deciding]}
            deciding_pages = {game.row.id: game.page for game in deciding}

            for name, text in self._shared_files(races).items():
                yield f"assets/{name}", text.encode()
            yield from self._game_files(pool)
            yield from self._bot_pages(choices)
            yield CONTENTS_FILE, msgspec.json.encode(self._contents()) + b"\n"
            if self._standings.bracket:
                yield (
                    PROJECTOR_FILE,
                    projector_page(self._standings, self._title, deciding_pages).encode(),
                )
            yield "index.html", self._index(deciding_pages).encode()

    def _deciding_games(self, race: PublicRace) -> list[PublicGame]:
        ids = (tie.deciding_game for each in self._standings.bracket for tie in each.ties)
        return [race.game(race.results.row(id)) for id in ids if id]

    def _shared_files(self, races: Sequence[PublicRace]) -> dict[str, str]:
        files = shared_files(ASSETS)
        if self._standings.bracket:
            files |= shared_files(PROJECTOR_ASSETS)
        for race in races:
            files |= replay_assets(race.results.setup)
        return files

    def _game_files(self, pool: Pool) -> Iterator[tuple[str, bytes]]:
        tasks = {}
        for game in self.games.values():
            yield game.file, encode_replay(game.stored, game.race.results.origin(game.row))
            links = [
                (self._title, "../index.html"),
                *((bot, f"../bots/{self.bot_files[bot]}") for bot in game.record.bots),
                ("Replay file", f"../{game.file}"),
            ]
            tasks[game.page] = game.record, game.review, links
        pages = pool.map(_game_page, list(tasks.values()))
        for done, name in enumerate(tasks):
            show_progress(done, len(tasks), "writing their pages")
            yield name, next(pages)
        end_progress()

    def _bot_pages(self, choices: Mapping[str, BotGames]) -> Iterator[tuple[str, bytes]]:
        standings = self._standings
        games: dict[str, list[PublicGame]] = defaultdict(list)
        for game in sorted(self.games.values(), key=lambda game: (game.race.name, game.row.deal)):
            for bot in game.record.bots:
                games[bot].append(game)
        meetings: dict[str, list[Meeting]] = defaultdict(list)
        for meeting in standings.leaderboard.head_to_head:
            meetings[meeting.bot].append(meeting)

        for bot, file in self.bot_files.items():
            page = render(
                "bot.html",
                title=f"{bot} · {self._title}",
                assets=ASSETS,
                shared="../assets/",
                links=[(self._title, "../index.html")],
                bot=bot,
                row=self._rows.get(bot),
                unranked=self._unranked.get(bot),
                standings=standings,
                faults=standings.faults.get(bot, {}),
                games=games[bot],
                choice=choices.get(bot),
                meetings=meetings[bot],
                rows=self._rows,
                addresses=self.bot_files,
                figures=figures,
                record_of=record_of,
                later=later_than_playing(standings.handins.get(bot, [])),
                explanations=FAULT_EXPLANATIONS,
            )
            yield f"bots/{file}", page.encode()

    def _contents(self) -> SiteContents:
        return SiteContents(
            commitments=self._standings.commitments,
            games_rated=self._standings.leaderboard.games,
            games=[
                ListedGame(
                    game.file, game.page, game.record.bots, game.race.results.header.commitment
                )
                for game in self.games.values()
            ],
        )

    def _index(self, deciding_pages: Mapping[str, str]) -> str:
        return render(
            "site.html",
            title=self._title,
            assets=ASSETS,
            shared="assets/",
            addresses={bot: f"bots/{file}" for bot, file in self.bot_files.items()},
            deciding_pages=deciding_pages,
            games_shown=len(self.games),
            games_a_bot=self._games_a_bot,
            **leaderboard_context(self._standings, show_seed=False),
        )


def _game_page(task: tuple[Record, GameReview | None, list[tuple[str, str]]]) -> bytes:
    record, review, links = task
    page = replay_page(
        record, review, show_seed=False, private_seats=(), links=links, shared="../assets/"
    )
    return page.encode()
