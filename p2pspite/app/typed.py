"""What a typed line asks for, in plain mode and JSON alike, and what a person is asked before it is obeyed."""

from dataclasses import dataclass
from typing import Literal, get_args

from p2pspite import bots
from p2pspite.bots import LEVELS
from p2pspite.game.cards import Card
from p2pspite.game.errors import MoveError
from p2pspite.game.moves import Move
from p2pspite.game.notation import fold, is_readable, parse_move
from p2pspite.game.view import TableView, View
from p2pspite.peer.notices import chat_refusal
from p2pspite.peer.player import (
    AddPhone,
    AnswerRequest,
    Arrangement,
    Command,
    Decision,
    Hold,
    Lobby,
    NewLink,
    Quit,
    Rematch,
    Resign,
    SeatComputer,
    SendChat,
    StandIn,
    SwapSeats,
    Turn,
    TurnAway,
    Undo,
)
from p2pspite.protocol.header import HOST
from p2pspite.tasks import in_thread
from p2pspite.text import companions, lobby, play, spoken
from p2pspite.text.cards import the_card
from p2pspite.text.command_words import in_own_words
from p2pspite.text.errors import failure
from p2pspite.text.language import _, ngettext, one_of
from p2pspite.text.notices import notice
from p2pspite.text.rules import how_to_play

from . import guidance
from .guidance import why_no_rematch
from .match_model import Model, Phase

Topic = Literal[
    "hand",
    "centre",
    "sides",
    "opponent",
    "partner",
    "last",
    "table",
    "seats",
    "rules",
    "help",
    "moves",
    "score",
    "stock",
    "phones",
]
_QUESTIONS: dict[str, Topic] = {word: word for word in get_args(Topic)}
_QUESTIONS |= {"center": "centre", "opponents": "opponent", "lobby": "seats", "?": "help"}
_COMMANDS = ("quit", "exit", "resign", "rematch", "hint", "undo", "close")
_ANSWERS = ("admit", "refuse")
_FOR_COMPANIONS = ("phone", "link", "away", "back")


@dataclass(frozen=True, slots=True)
class Answer:
    to: Topic
    lines: list[str]


@dataclass(frozen=True, slots=True)
class Objection:
    sentence: str
    cause: MoveError | None = None


Reply = Command | Answer | bots.Hint | Objection | None  # None for an empty line


def has_meaning(line: str) -> bool:
    """At some moment of a match, if not at this one."""
    word = fold(line)
    if word in ("", *_COMMANDS, *_QUESTIONS) or word.split()[0] in ("say", *_ANSWERS, *_FOR_COMPANIONS):
        return True
    return is_arrangement(line) or is_readable(line)


async def dispatch(line: str, model: Model) -> Reply:
    """A command is for the caller to give; the rest is for it to show."""
    first, *rest = line.split(maxsplit=1) or [""]
    if is_arrangement(line):
        wanted = arrangement(line, model.lobby)
        return Objection(wanted) if isinstance(wanted, str) else wanted
    if fold(first) in _ANSWERS:
        return _at_the_door(fold(first), fold("".join(rest)), model)
    if fold(first) in _FOR_COMPANIONS:
        return _about_a_seat(fold(first), fold("".join(rest)), model)
    if fold(first) == "say" and model.is_watcher:
        return Objection(_("A watcher neither reads nor writes chat."))
    if fold(first) == "say":
        text = "".join(rest).strip()
        refusal = chat_refusal(text)
        return Objection(notice(refusal, model.names)) if refusal else SendChat(text)
    match word := fold(line):
        case "":
            return None
        case "quit" | "exit":
            return Quit()
        case "close" if model.awaits_absent:
            return Quit(for_good=True)
        case "close":
            return Objection(_("A match can be closed only while it waits for somebody who is away."))
        case "rematch" if model.can_rematch:
            return Rematch()
        case "rematch" if why := why_no_rematch(model):
            return Objection(why)
        case "resign" | "rematch" if model.is_onlooker:
            return _only_looking_on(model)
        case "resign" if model.phase in (Phase.LOBBY, Phase.OVER):
            return Objection(_("There is no match to resign: type quit to leave."))
        case "resign":
            return Resign()
        case "rematch":
            return Objection(_("This match is not over yet."))
    if question := _QUESTIONS.get(word):
        return Answer(question, _answer(question, model))
    if model.is_onlooker:
        return _only_looking_on(model)
    if model.lobby:
        return Objection(_("The match has not begun: type help to see what you can do."))
    if model.phase is Phase.OVER:
        return Objection(_("The match is over: type rematch or quit."))
    if model.has_stand_in:
        return Objection(_("To take your seat again, type back."))
    if not model.wanted:
        return Objection(_("It is not your turn yet."))
    try:
        return await _on_turn(line, model.wanted)
    except MoveError as error:
        return Objection(failure(error), error)


def _at_the_door(verb: str, number: str, model: Model) -> AnswerRequest | Objection:
    """It takes the request's number, so that no word lets anybody in, and nobody is let in for another."""
    if number in [str(one.number) for one in model.requests]:
        return AnswerRequest(int(number), let_in=verb == "admit")
    if not model.requests:
        return Objection(_("Nobody is waiting to be let in."))
    return Objection(" ".join([_("That needs the number of a request."), *map(lobby.how_to_answer, model.requests)]))


def _about_a_seat(verb: str, number: str, model: Model) -> Command | Objection:
    people = {str(one.number): one for one in model.companions.people}
    if verb == "phone":
        free = {str(seat): seat for seat, taken in enumerate(model.lobby.seats if model.lobby else ()) if not taken}
        if model.may_add_phone and (not number or number in free):
            return AddPhone(free.get(number))
        return Objection(_("A phone can take only an empty seat, before the match."))
    if verb == "link" and number in people and people[number].is_phone:
        return NewLink(int(number))
    if verb == "link" or (number and number not in people):
        return Objection(_("That needs one of the numbers that phones lists."))
    if not (model.in_match if number else model.may_have_stand_in):
        return Objection(_("The computer can stand in only for somebody who is playing a match."))
    return StandIn(verb == "away", int(number) if number else None)


def _only_looking_on(model: Model) -> Objection:
    if model.is_watcher:
        return Objection(_("You are only watching: type help to see what you can do."))
    return Objection(_("You have withdrawn, and are only looking on: type help to see what you can do."))


async def _on_turn(line: str, turn: Turn) -> Command | bots.Hint:
    match fold(line):
        case "hint":
            return await in_thread(bots.hint, turn.view)
        case "undo":
            if refusal := turn.view.undo_refusal:
                raise refusal
            return turn.answer(Undo())
    return turn.answer(parse_move(line, turn.view))


def _answer(question: Topic, model: Model) -> list[str]:
    match question:
        case "help" if model.lobby:
            return lobby.typing_help(model.lobby)
        case "help":
            return spoken.onlookers_help() if model.is_onlooker else spoken.typing_help(model.rules)
        case "rules":
            return [line for heading, paragraphs in how_to_play(model.rules) for line in (f"{heading}:", *paragraphs)]
        case "phones":
            return companions.listed(model.companions)
        case "seats":
            return [*_seats(model), *map(lobby.how_to_answer, model.requests)]
        case "score" if model.seated:
            return _score(model)
        case "moves" if model.wanted:
            return spoken.moves(model.wanted.view)
        case "moves":
            return [_("You have no move to make now.")]
    return _about_the_cards(question, model.view, model) if model.view else [_("The cards have not been dealt yet.")]


def _seats(model: Model) -> list[str]:
    watching = [lobby.watching(model.watchers)] if model.watchers else []
    if model.lobby:
        return [*lobby.in_words(model.lobby), *watching]
    if not model.seated:
        return [_("Nobody has sat down yet.")]
    names = model.names
    order = _("The order of play is {names}.").format(names=model.named(model.still_in))
    more = (lobby.partnerships(model.rules, names), *lobby.machines(model.seated, names))
    return [order, *filter(None, more), play.score_line(model.score, names), *watching]


def _score(model: Model) -> list[str]:
    lines = [
        model.view and spoken.cards_left(model.view, model.names),
        (model.rules.match_to or model.result) and play.score_line(model.score, model.names),
        play.tally(model.wins, model.matches_played, after_one=model.in_match),
    ]
    return [line for line in lines if line] or [_("The cards have not been dealt yet.")]


def _about_the_cards(question: Topic, view: TableView, model: Model) -> list[str]:
    names, own = model.names, model.own_view
    match question:
        case "hand" if model.hides_hand:
            return [_("The hands are covered between turns.")]
        case "hand":
            return [spoken.own_hand(own) if own else _("A watcher has no hand, and sees nobody else's.")]
        case "centre":
            return [spoken.centre(view, with_tops=True), spoken.stock(view)]
        case "sides" if own:
            return [spoken.payoff(own, own.seat, names), *spoken.sides(own, own.seat, names)]
        case "partner" if own and own.partner is not None:
            return spoken.in_full(view, [own.partner], names)
        case "partner":
            return [lobby.partnerships(view.rules, names) or _("This table plays without partners.")]
        case "opponent" | "sides":
            seats = view.rules.seats
            return spoken.in_full(view, seats.opponents(own.seat) if own else seats, names)
        case "stock":
            return [spoken.stock(view)]
        case "table":
            return spoken.table(view, names)
        case "last" if model.last:
            return [play.happened(event, names, model.me) for event in model.last]
        case _:
            count = len(model.others)
            message = ngettext(
                "{names} has not moved since you sat down.", "{names} have not moved since you sat down.", count
            )
            return [message.format(names=model.named(model.others))]


_FORMS = {"swap": "swap 1 2", "computer": "computer 1 normal", "remove": "remove 1", "hold": "hold", "start": "start"}


def is_arrangement(line: str) -> bool:
    """No move begins with one of these words, so a script's moves can wait behind them."""
    return next(iter(fold(line).split()), "") in _FORMS


def arrangement(line: str, lobby: Lobby | None) -> Arrangement | str:
    """The command, or a sentence that says why there is none."""
    if not lobby or lobby.seat != HOST:
        return _("Only the host arranges the table, and only before the match.")
    verb, *words = fold(line).split()
    seats = {str(seat): seat for seat in lobby.rules.seats.others(HOST)}
    for word in words:
        if word.isdecimal() and word not in seats:
            return _("That is no guest's seat: name seat {seats}.").format(seats=one_of(list(seats)))
    match verb, [seats.get(word, word) for word in words]:
        case "swap", [int(first), int(second)]:
            if lobby.seats[first] is lobby.seats[second]:
                return _("That would change nothing: name two seats, with somebody in at least one.")
            return SwapSeats(first, second)
        case "computer", [int(seat)]:
            return _computer(lobby, seat, "normal")
        case "computer", [int(seat), str(level)]:
            return _computer(lobby, seat, level)
        case "remove", [int(seat)]:
            return TurnAway(seat) if lobby.seats[seat] else _("Seat {number} is empty already.").format(number=seat)
        case "hold", []:
            return _("The table is held already: type start to let it begin.") if lobby.held else Hold(True)
        case "start", [] if lobby.held:
            return Hold(False)
        case "start", []:
            message = _("The match begins when every seat is taken. To fill one now, type: computer {number}")
            return message.format(number=lobby.seats.index(None)) if None in lobby.seats else Hold(False)
    return _("Type it like this: {example}").format(example=in_own_words(_FORMS[verb]))


def _computer(lobby: Lobby, seat: int, level: str) -> SeatComputer | str:
    if level not in LEVELS:
        return _("The computer's level is {levels}.").format(levels=one_of(LEVELS))
    if lobby.seats[seat]:
        return _("Seat {number} is taken. To empty it, type: remove {number}").format(number=seat)
    return SeatComputer(seat, level)


@dataclass(frozen=True, slots=True)
class Question:
    command: Command
    lines: list[str]
    also_yes: str = "yes"  # a discard can be typed again


def question_about(command: Command, line: str, model: Model, hinted: Move | None, guessed: bool) -> Question | None:
    """`line` is how the command was typed, unless that is only `guessed` from what another keyboard gave."""
    match command:
        case Resign():
            how = _("Type yes to resign, or anything else to play on.")
            if model.would_withdraw:
                how = _("Type yes to withdraw, or anything else to play on.")
            return Question(command, [guidance.before_resigning(model), how])
        case StandIn(True):
            return Question(command, [companions.before_standing_in(), _("Type yes, or anything else to play on.")])
        case NewLink():
            return Question(command, [companions.before_new_link(), _("Type yes, or anything else to play on.")])
        case Quit(for_good=True):
            how = _("Type yes to close it, or anything else to stay.")
            return Question(command, [guidance.before_closing(model), how])
        case Quit() if model.in_match and not model.is_watcher:
            how = _("Type yes to quit, or anything else to play on.")
            if model.is_out or model.awaits_absent:
                how = _("Type yes to quit, or anything else to stay.")
            return Question(command, [guidance.before_quitting(model), how])
        case Decision(choice=Move() as move) if model.wanted:
            return _about_move(command, move, fold(line), model.wanted.view, move == hinted, guessed)
    return None


def _about_move(command: Command, move: Move, typed: str, view: View, hinted: bool, guessed: bool) -> Question | None:
    facts = {"card": the_card(view.require_card(move.source)), "number": move.target.index + 1}
    if guidance.ends_turn_early(move, view) and not hinted:
        message = _("You could still play. End your turn and discard {card}? Type yes, or another move.")
        return Question(command, [message.format(**facts)], also_yes=typed)
    may_be_chat = typed.replace(" ", "").isalpha()  # as "k", "ah" and "jk" are
    if may_be_chat and (guessed or isinstance(move.source, Card)):
        message = _("Play {card} to centre stack {number}? Type yes, or another move. To chat, begin with say.")
        return Question(command, [message.format(**facts)])
    return None
