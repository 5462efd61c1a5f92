"""The full screen in this process: keys, clicks and drags go in, and drawn lines and commands come out.

Only this file builds a player's events or unwraps its commands. A test says what happens at the table, and reads what
a person would read.
"""

import io
import math
import re
from dataclasses import astuple, replace
from functools import cache
from pathlib import Path

import trio
import trio.testing

from p2pspite.app.forms import Action, Form
from p2pspite.app.lesson import teach
from p2pspite.deck.group import ProofError
from p2pspite.game import position_text
from p2pspite.game.cards import BY_NAME
from p2pspite.game.errors import Misfit
from p2pspite.game.events import Outcome
from p2pspite.game.moves import Centre, Move
from p2pspite.game.notation import parse_move
from p2pspite.game.rules import Rules
from p2pspite.peer import player as told
from p2pspite.protocol.audit import Findings
from p2pspite.protocol.errors import Violation
from p2pspite.protocol.verdict import check_record
from p2pspite.review.timeline import StepCollector
from p2pspite.ui import keyboards
from p2pspite.ui.screen.interface import ScreenInterface
from p2pspite.ui.screen.pages.forms import FormPage
from p2pspite.ui.screen.pages.replay import ReplayPage
from p2pspite.ui.screen.toolkit.grid import Grid
from p2pspite.ui.screen.toolkit.page_protocol import Click, Drag, Drop, HungUp, Key
from tests.review.games import played

ME, OPPONENT = 0, 1
NAMES = ("Ann", "Bob", "Cy", "Di")
# The keys a, s and d hold a run for the centre, and f and g hold cards that do not fit.
POSITION = "payoff: 9H 8H 7H / QD QC; hand: AS 2S 3S 7D JC / AH 2H 8C 10C; sides: 4D, 8S 6H / 5C"
_NAMED = {"\n": "enter", "\t": "tab", "\b": "backspace"}
_CAUSES = {"connecting": "dialling", "up": "connected", "lost": "lost", "left": "gone"}


@cache
def _some_moves(rules):
    script = played(rules, 1)
    return replace(script, moves=script.moves[:6])


def lines_of(grid):
    return ["".join(row) for row in grid.cells]


class Window:
    """Stands in for the terminal. Like the real one, it draws only after input or when it is asked to."""

    def __init__(self):
        self.bell, self.touched_at = True, trio.current_time()
        self.rings, self.clipboard = 0, None
        self.shown = set()  # every line and title so far
        self.page, self._size, self._frame = None, (80, 24), None
        self._draws, self._beside = True, ""

    def stop_drawing(self):
        """For a test of thousands of keys that reads only the commands."""
        self._draws = False

    def refresh(self):
        self._frame = None

    def restyle(self, display):
        self.bell = display.bell

    def ring(self):
        self.rings += self.bell

    def copy(self, text):
        self.clipboard = text

    async def resize(self, columns, rows):
        self._size = columns, rows
        self.refresh()
        await self.settle()

    async def press(self, keys):
        """Keys by name, between spaces: "a 1 enter page-up space"."""
        for name in keys.split():
            await self._give(Key(" " if name == "space" else name.replace("-", " ")))

    async def type(self, text):
        for char in text:
            await self._give(Key(_NAMED.get(char, char)))

    async def paste(self, text):
        await self._give(*(Key("enter" if char == "\n" else char, pasted=True) for char in text))

    async def paste_unbracketed(self, text):
        """As in a terminal that does not mark a paste: it is only keys that come at once."""
        await self._give(*(Key(_NAMED.get(char, char)) for char in text))

    async def click(self, point):
        if key := self._frame.key_at(*point):
            await self._give(Click(key))

    async def drag(self, start, end):
        """Press at `start` and move to `end`, without letting go."""
        await self._give(Drag(self._frame.key_at(*start), *end))

    async def drop(self, point):
        await self._give(Drop(self._frame.key_at(*point)))

    async def hang_up(self):
        await self._give(HungUp())

    @property
    def lines(self):
        return lines_of(self._frame)

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def sheet(self):
        """The title and the words of the sheet that lies over the table, as one line; empty if there is none."""
        for top, line in enumerate(self.lines):
            if found := re.search("╭─+ .+? ─+╮", line):
                rows = [row[found.start() : found.end()] for row in self.lines[top:]]
                bottom = next(y for y, row in enumerate(rows) if row.startswith("╰"))
                return " ".join(re.sub("[╭╮─│█▀▄]", " ", " ".join(rows[:bottom])).split())
        return ""

    @property
    def status(self):
        return self.lines[0]

    @property
    def prompt(self):
        return self.lines[-2].strip()

    @property
    def keys(self):
        return self.lines[-1].strip()

    @property
    def title(self):
        return self._frame.title

    @property
    def cursor(self):
        return self._frame.cursor

    @property
    def takes_mouse(self):
        return self._frame.mouse

    @property
    def pointed(self):
        """The keys that ► points to."""
        return set(re.findall(r"►[▲▼]?\[(.)\]", self.text))

    def find(self, text):
        """The column and row of the first `text`."""
        assert text in self.text, self.text
        return next((line.index(text), y) for y, line in enumerate(self.lines) if text in line)

    def place(self, key):
        """A point on the card or stack that has this key."""
        x, y = self.find(f"[{key}]")
        return x + 1, y + (2 if key in "12345" else -2)

    def card(self, key):
        """The card that shows at a key's place, if any."""
        return self.card_at(self.place(key))

    def card_at(self, point):
        x, y = point
        cells = " ".join(line[max(0, x - 3) : x + 4] for line in self.lines[y - 1 : y + 2])
        return next(iter(re.findall(r"(?:10|[2-9AJQK])[♠♥♦♣]", cells)), None)

    async def _give(self, *inputs):
        self.touched_at = trio.current_time()
        for given in inputs:
            if isinstance(given, Key):
                self._beside = keyboards.after(self._beside, given.name)
                given = replace(given, beside=self._beside)
            self.page.handle(given)
        self.refresh()
        await self.settle()

    async def settle(self):
        await trio.testing.wait_all_tasks_blocked()
        if self._draws and not self._frame:
            self._frame = Grid(*self._size)
            self.page.draw(self._frame)
            self.shown |= {*self.lines, self.title}


class Dialogue(Window):
    """A page that needs no player."""

    @classmethod
    async def menu(cls, title, options):
        form = Form(title, [Action(str(index), option) for index, option in enumerate(options)], logo=True)
        return await cls._of(FormPage(lambda: form))

    @classmethod
    async def replay(cls, record):
        return await cls.viewing(_replay_of(record))

    @classmethod
    async def viewing(cls, replay):
        return await cls._of(ReplayPage(replay))

    @classmethod
    async def reviewing(cls, record, nursery):
        """A replay with its tasks."""
        window = cls()
        window.page = ScreenInterface(window, 0, has_home=False)
        nursery.start_soon(window.page.replay, _replay_of(record))
        await window.settle()
        return window

    @classmethod
    async def _of(cls, page):
        window = cls()
        window.page = page
        await window.settle()
        return window

    @property
    def is_closed(self):
        return getattr(self.page, "page", self.page).closed.is_set()

    @property
    def chosen(self):
        return None if self.page.answer is None else int(self.page.answer)


class Table(Window):
    """Ann's screen in a match against Bob. The test stands in for her seat, which answers only when it is told to."""

    def __init__(self, nursery, may_think, pace):
        super().__init__()
        self._nursery, self._clock, self._may_think = nursery, trio.lowlevel.current_clock(), may_think
        self.page = ScreenInterface(self, pace, has_home=False)
        self._position = told.Position(b"", 0)
        self._sent, self._unanswered = [], None
        self._collecting = trio.CancelScope()
        self._rules, self._open_game, self._decided = Rules(), None, None
        self._names, self._seat, self._priority = NAMES, ME, []
        self._game, self._score, self._by_bot = 0, (0, 0), False

    async def open(self):
        self._player = await self._nursery.start(self._sit)
        self.model = self._player.page.model
        self._nursery.start_soon(self._collect)
        await self.settle()
        return self

    async def write(self, text, gaps):
        """Type with these times between the keys."""
        for char, gap in zip(text, gaps, strict=False):
            await self.type(char)
            await self.wait(gap)

    def sent(self):
        """The commands since the last call, in words: "AS c1", "undo", "say hello"."""
        sent, self._sent = self._sent, []
        return sent

    @property
    def is_idle(self):
        """Whether nothing will happen until there is an event or a key."""
        return trio.lowlevel.current_statistics().seconds_to_next_deadline == math.inf

    async def wait(self, seconds):
        """Let the mock clock run, from one deadline to the next."""
        end = trio.current_time() + seconds
        for _ in range(10_000):
            if (left := end - trio.current_time()) <= 0:
                return
            self._clock.jump(max(1e-6, min(left, trio.lowlevel.current_statistics().seconds_to_next_deadline)))
            await self.settle()
        raise AssertionError("the screen never rests")

    async def finish_thinking(self):
        """Let the search for a hint run, which is held back until now."""
        self._may_think.set()
        await trio.testing.wait_all_threads_completed()
        self._may_think.clear()
        await self.settle()

    async def listen(self, *addresses, locked=False):
        """Each address comes with its kind."""
        invitations = tuple(told.Invitation(at, f"p2pspite join {at}:4000", kind) for at, kind in addresses)
        await self._tell(told.Listening(4000, invitations, locked))

    async def link(self, state, seat=OPPONENT, cause=None):
        await self._tell(told.LinkChanged(state, cause or _CAUSES[state], self._names[seat], "127.0.0.1:4000", seat))

    async def notice(self, facts):
        await self._tell(facts)

    async def gather(self, *names, seat=ME, computers=(), held=False, shared=(), says=None, **rules):
        """A lobby, with None for an empty seat. `says` is a seat and its line of chat, which follows at once."""
        seats = tuple(name and told.Occupant(name, index in computers) for index, name in enumerate(names))
        lobby = told.Lobby(Rules(players=len(names), packs=len(names), **rules), seats, seat, held, shared=shared)
        await self._tell(lobby, *([told.Chat(*says)] if says else []))

    async def asked_by(self, *names, first=1, address="192.168.1.7", to_watch=False, was_turned_away=False):
        """All who are waiting to be let in."""
        facts = address, "0123-4567", to_watch, was_turned_away
        requests = (told.JoinRequest(number, name, *facts) for number, name in enumerate(names, first))
        await self._tell(told.JoinRequests(tuple(requests)))

    async def watched_by(self, *names):
        await self._tell(told.Watching(names))

    async def sit(
        self,
        remote=True,
        by_bot=False,
        new_key=False,
        names=NAMES,
        seat=ME,
        computers=(),
        shared=(),
        record="match.spite",
        **rules,
    ):
        """With no seat, it is a watcher's screen."""
        self._seat = seat
        self._rules, self._by_bot, self._game = Rules(**rules), by_bot, 0
        self.model.bot_has_seat = by_bot
        new_keys = ((OPPONENT, "0123-4567"),) if new_key else ()
        code = "123 456" if remote else None
        names, self._score = names[: self._rules.players], (0,) * self._rules.players
        self._names = names
        role = "watcher" if seat is None else "host" if remote else "solo"
        record = None if seat is None else Path(record)
        await self._tell(told.Seated(seat, names, self._rules, role, code, new_keys, record, computers, shared))
        await self.link("up")

    async def start(self):
        commitments = tuple(bytes([0xAA + 0x11 * seat]) * 32 for seat in self._rules.seats)
        await self._tell(told.Started(self._game, commitments, self._score))
        self._game += 1

    async def shuffle(self, done):
        await self._tell(told.Shuffling(0, 104, done))

    async def deal(self, text=POSITION, priority=""):
        """Start the next game from a position, with Ann to move. `priority` is her hand in its secret order."""
        self._priority = [BY_NAME[name] for name in priority.split()]
        self._open_game = position_text.from_text(text, self._rules)
        await self.start()
        await self._go_on([])

    async def teach(self):
        """Hand the screen to the real lesson."""
        self._collecting.cancel()
        await self.settle()
        self._nursery.start_soon(self._teach)
        await self.settle()

    async def accept(self):
        """The seat takes the move or the undo that was sent last."""
        command, self._unanswered = self._unanswered, None
        assert command, "nothing was sent"
        await self._go_on(self._open_game.play(command) if isinstance(command, Move) else self._open_game.game.undo())

    async def refuse(self):
        assert self._unanswered, "nothing was sent"
        self._unanswered = None
        await self._tell(told.Refused(Misfit(BY_NAME["AS"], Centre(0), 5)), self._turn())

    async def move(self, keys):
        await self.press(keys)
        await self.accept()

    async def play(self, *moves):
        """Moves that come from no key: Bob's, or those of a bot in Ann's seat."""
        for text in moves:
            await self._go_on(self._open_game.play(parse_move(text, self._open_game.view(self._open_game.game.turn))))

    async def chat(self, text, seat=OPPONENT):
        await self._tell(told.Chat(seat, text))

    async def resign(self, seat):
        self._open_game.game.concede(seat, "resigned")
        await self._decide(self._open_game.game.outcome)

    async def withdraw(self):
        """Whoever is to move does."""
        await self._go_on(self._open_game.resign(self._open_game.game.turn))

    async def come_late(self, text, *moves):
        """A watcher is told all of a game so far at once."""
        self._open_game = open_game = position_text.from_text(text, self._rules)
        events = []
        for move in moves:
            events += [*open_game.play(parse_move(move, open_game.view(open_game.game.turn))), *open_game.steps()]
        await self.start()
        await self._tell(told.Changed(self._view(), tuple(events), late=True))

    async def audit(self, fair=True):
        result = self._decided
        script = _some_moves(self._rules) if fair else None
        can_rematch = result.match_over and bool(fair)
        await self._tell(told.Over(result.outcome, result.score, result.match_over, fair, script, can_rematch))

    async def cheat(self, *breaches):
        """With `breaches`, it is the audit that has found them."""
        false_proof = told.Cheated(Violation(OPPONENT, 17, "shares", ProofError("share")))
        await self._tell(
            told.Cheated(breaches[0], Findings(breaches, None, 40)) if breaches else false_proof,
            told.Over(Outcome(ME, "forfeit", 2), (2, 0), match_over=True, fair=False, script=None, can_rematch=False),
        )

    async def offer_rematch(self, seat=OPPONENT):
        await self._tell(told.RematchOffered(seat))

    async def _sit(self, task_status):
        async with self.page.seat() as player:
            task_status.started(player)
            await trio.sleep_forever()

    async def _teach(self):
        await teach(self._player, "Ann")
        self._sent.append("quit")

    async def _go_on(self, events):
        open_game = self._open_game
        await self._tell(told.Changed(self._view(), tuple(events)))
        for event in open_game.steps():
            await self._tell(told.Changed(self._view(), (event,)))
        if open_game.game.outcome:
            await self._decide(open_game.game.outcome)
        elif open_game.game.turn == self._seat and not self._by_bot:
            await self._tell(self._turn())

    def _view(self):
        if self._seat is None:
            return self._open_game.game.onlooker_view()
        view = self._open_game.view(self._seat)
        return replace(view, priority=tuple(card for card in self._priority if card in view.hand))

    def _turn(self):
        self._position = told.Position(b"", self._position.entries + 1)
        return told.Turn(self._view(), self._position)

    async def _decide(self, outcome):
        self._score = tuple(had + outcome.points * (seat in outcome.winners) for seat, had in enumerate(self._score))
        match_over = outcome.reason == "resigned" or max(self._score) >= self._rules.match_to
        self._decided = told.Decided(outcome, self._score, match_over)
        await self._tell(self._decided)

    async def _tell(self, *events):
        for event in events:
            self._player.tell(event)
        await self.settle()

    async def _collect(self):
        with self._collecting:
            while True:
                command = await self._player.command()
                if isinstance(command, told.Decision):
                    assert command.position == self._position
                    command = self._unanswered = command.choice
                self._sent.append(_in_words(command))


def _replay_of(record):
    verdict, collector = _checked(record)
    return collector.replay(Path("match.spite"), verdict)


@cache  # checking a record's proofs takes longer than any test of the viewer
def _checked(record):
    collector = StepCollector()
    verdict = check_record(io.BytesIO(record).read, [collector.watch])
    return verdict, collector


def _in_words(command):
    match command:
        case Move():
            return str(command)
        case told.Quit(for_good=True):
            return "close"
        case told.SendChat(text):
            return f"say {text}"
        case told.SwapSeats() | told.SeatComputer() | told.TurnAway() | told.Hold() | told.AnswerRequest():
            return " ".join(map(str, (type(command).__name__, *astuple(command))))
    return {told.Undo: "undo", told.Resign: "resign", told.Rematch: "rematch", told.Quit: "quit"}[type(command)]
