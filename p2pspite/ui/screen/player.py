"""The full screen as a `Player`: events in at a pace, commands out, and the tasks that this takes."""

import math
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

import trio

from p2pspite import bots
from p2pspite.app.forms import Form
from p2pspite.app.model import FIREWALL_SECONDS, Phase
from p2pspite.app.practice import practise
from p2pspite.game.cards import Card
from p2pspite.game.events import Played
from p2pspite.game.view import View
from p2pspite.peer.notices import Notice
from p2pspite.peer.player import (
    Changed,
    Chat,
    Command,
    Decided,
    Event,
    JoinRequests,
    LinkChanged,
    Listening,
    Lobby,
    Player,
    RematchOffered,
    Seated,
    Started,
    Turn,
)
from p2pspite.review.timeline import Replay
from p2pspite.store.settings import Display
from p2pspite.text.language import _

from .board.keys import Origin, Slot
from .board.scene import Flight
from .pacer import Pacer, beats_before
from .pages.controls import Requests
from .pages.forms import FormPage
from .pages.match import MatchPage
from .pages.replay import ReplayPage
from .pages.sequels import Sequel
from .toolkit.terminal import Terminal
from .toolkit.window import Window

AWAY_SECONDS = 10  # without a key for this long, a player may be looking elsewhere
_RESULT_BEATS = 10  # how long an onlooker gets to read a result
_MOST_BEHIND = 60  # events. Nobody waits for an onlooker, whose picture could fall ever further behind the play.


@asynccontextmanager
async def open_screen(display: Display, pace: float, bot_has_seat: bool = False) -> AsyncIterator[Player]:
    """Take over the terminal for the length of the block, and give it back however that ends."""
    terminal = Terminal(display)
    player = ScreenPlayer(terminal, pace)
    player.page.model.bot_has_seat = bot_has_seat
    async with terminal.showing(player.page) as nursery:
        await nursery.start(player.run)
        yield player


async def show_replay(display: Display, replay: Replay, pace: float) -> None:
    terminal, viewer = Terminal(display), ReplayPage(replay)
    async with terminal.showing(viewer):
        await attend(viewer, terminal, pace)


async def attend(viewer: ReplayPage, window: Window, pace: float) -> None:
    """Run the tasks of a replay until it is closed."""

    def changed() -> None:
        viewer.follow_review()
        window.refresh()

    async def seat_for_practice() -> None:
        async for table in viewer.wishes:
            player = ScreenPlayer(window, pace)
            async with trio.open_nursery() as tasks:
                await tasks.start(player.run)
                viewer.cover = player.page
                await practise(player, table, viewer.replayer.replay.names)
                tasks.cancel_scope.cancel()
            viewer.cover = None
            window.refresh()

    async with trio.open_nursery() as nursery:
        nursery.start_soon(viewer.replayer.work, changed)
        nursery.start_soon(seat_for_practice)
        await viewer.closed.wait()
        nursery.cancel_scope.cancel()


class ScreenPlayer:
    def __init__(self, window: Window, pace: float) -> None:
        self._window, self._pace = window, pace
        self._pacer = Pacer(pace)
        self._send_event, self._events = trio.open_memory_channel[Event](math.inf)
        send_command, self._commands = trio.open_memory_channel[Command](math.inf)
        self._next_game = trio.Event()
        self._nursery: trio.Nursery | None = None
        self._sequel = trio.CancelScope()
        requests = Requests(send_command.send_nowait, self._think, self._hurry, self._go_on, self._open)
        self.page = MatchPage(window, requests)

    def tell(self, event: Event) -> None:
        if isinstance(event, Lobby | Seated):
            self.page.model.newest_table = event
        if isinstance(event, Chat | JoinRequests | LinkChanged | Notice | RematchOffered):
            self._show(event)  # these are about now, wherever the picture has got to
        else:
            self._send_event.send_nowait(event)

    async def command(self) -> Command:
        return await self._commands.receive()

    async def run(self, task_status: trio.TaskStatus[None] = trio.TASK_STATUS_IGNORED) -> None:
        """Show the events in order, until cancelled."""
        async with trio.open_nursery() as self._nursery:
            task_status.started()
            async for event in self._events:
                await self._lead_up_to(event)
                self._show(event)
                if isinstance(event, Changed | Started):
                    self._pacer.shown()
                if isinstance(event, Listening):
                    self._nursery.start_soon(self._suspect_firewall)
                if not self._events.statistics().current_buffer_used:
                    self._pacer.relax()

    async def _lead_up_to(self, event: Event) -> None:
        page = self.page
        if isinstance(event, Started) and page.model.phase is Phase.BETWEEN_GAMES:
            self._pacer.relax()
            self._pacer.shown()
            await (self._pacer.rest(_RESULT_BEATS) if page.model.only_looks_on else self._next_game.wait())
            self._pacer.relax()
            self._next_game = trio.Event()
        if page.model.is_onlooker and self._events.statistics().current_buffer_used > _MOST_BEHIND:
            return
        by_player = page.model.is_my_move or (isinstance(event, Decided) and page.model.recent == [])
        flight = self._flight(event) if isinstance(event, Changed) and not (by_player or event.late) else None
        await self._pacer.rest(beats_before(event, page.model, by_player), flight)
        page.flight = None

    def _flight(self, changed: Changed) -> Callable[[float], None] | None:
        page, played = self.page, next(iter(changed.events), None)
        if not (page.model.view and isinstance(played, Played)):
            return None
        source: Origin
        if played.seat == page.model.me:
            source = page.turn.mover.origin_of(played.move)
        elif isinstance(played.move.source, Card):
            source = Slot(page.model.view.players[played.seat].hand - 1)
        else:
            source = played.move.source

        def draw(progress: float) -> None:
            page.flight = Flight(played, source, progress)
            self._window.refresh()

        return draw

    def _show(self, event: Event) -> None:
        calls = self._calls_back(event)
        self.page.hear(event)
        if not self.page.model.result:  # a rematch has begun
            self._sequel.cancel()
        if calls and (self.page.model.is_remote or trio.current_time() - self._window.touched_at >= AWAY_SECONDS):
            self._window.ring()
        self._window.refresh()

    def _calls_back(self, event: Event) -> bool:
        """Whether this is what a waiting player has been waiting for."""
        model = self.page.model
        match event:
            case Turn() | Decided() if not model.is_watcher:
                return not model.is_my_move and model.view is not None and not model.is_lesson
            case Chat(seat):
                return model.newest_table is not None and seat != model.newest_table.seat
            case JoinRequests(requests):
                return bool(requests) and not model.requests
            case Seated():
                return model.listening is not None or model.lobby is not None
        return isinstance(event, RematchOffered)

    def _hurry(self) -> None:
        if self._is_behind:
            self._pacer.hurry()

    @property
    def _is_behind(self) -> bool:
        return not self._events.statistics().tasks_waiting_receive

    def _go_on(self) -> None:
        self._next_game.set()
        self._hurry()

    def _think(self, view: View) -> None:
        async def think() -> None:
            self.page.turn.advise(view, await trio.to_thread.run_sync(bots.hint, view, abandon_on_cancel=True))
            self._window.refresh()

        assert self._nursery
        self._nursery.start_soon(think)

    def _open(self, sequel: Sequel) -> None:
        page, model = self.page, self.page.model
        waiting = FormPage(lambda: Form(_("Game over"), (), busy=sequel.doing))

        async def make(record: Path) -> None:
            page.cover = await sequel.page(record)
            self._window.refresh()
            if isinstance(page.cover, ReplayPage):
                await attend(page.cover, self._window, self._pace)
            else:
                await page.cover.closed.wait()
            waiting.closed.set()

        async def show(record: Path, scope: trio.CancelScope) -> None:
            with scope:
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(make, record)
                    await waiting.closed.wait()
                    nursery.cancel_scope.cancel()
            page.cover = None
            self._window.refresh()

        assert self._nursery
        if model.result and model.seated and model.seated.record:
            page.cover, self._sequel = waiting, trio.CancelScope()
            self._nursery.start_soon(show, model.seated.record, self._sequel)

    async def _suspect_firewall(self) -> None:
        await trio.sleep(FIREWALL_SECONDS)
        self.page.long_wait = True
        self._window.refresh()
