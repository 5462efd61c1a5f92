"""Who is at a table: the lobby, the watchers, and whose machines hold which hands.

Seats have the numbers that they have in JSON and in records, so the guests' are 1 to 3. The host's is never named.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from p2pspite.game.rules import RANGES, Rules
from p2pspite.net.relay import PUBLIC
from p2pspite.peer.player import ByCode, JoinRequest, Lobby, Seated
from p2pspite.protocol.header import HOST

from .command_words import in_own_words
from .direction import unmarked
from .language import _, all_of, joined, ngettext
from .names import named, told_apart
from .network import where_from


def names_in(lobby: Lobby, shown: Callable[[Sequence[str]], Sequence[str]] = told_apart) -> tuple[str, ...]:
    """By seat. An empty seat has an empty name."""
    names = shown([one.name if one else "" for one in lobby.seats])
    return tuple(name if one else "" for name, one in zip(names, lobby.seats, strict=True))


def speakers(names: Sequence[str]) -> list[str]:
    """By seat, for chat and notices, which can come from a seat that has no name here."""
    named = dict(enumerate(names))
    return [named.get(seat) or seat_label(seat) for seat in range(RANGES["players"][-1])]


def seat_label(seat: int) -> str:
    return _("Host") if seat == HOST else _("Seat {number}").format(number=seat)


def seat_lines(lobby: Lobby) -> list[str]:
    def line(seat: int, name: str) -> str:
        if not (one := lobby.seats[seat]):
            message = _("{seat}: empty.")
        elif seat == lobby.seat:
            message = _("{seat}: {name} (you).")
        else:
            message = _("{seat}: {name}, run by the host's machine.") if one.computer else _("{seat}: {name}.")
        return message.format(seat=seat_label(seat), name=name)

    return [line(seat, name) for seat, name in enumerate(names_in(lobby))]


def in_words(lobby: Lobby) -> list[str]:
    names = names_in(lobby)
    teams = partnerships(lobby.rules, names)
    return [*seat_lines(lobby), *([teams] if teams else []), *sharing(lobby.shared, names), waiting(lobby)]


def typing_help(lobby: Lobby) -> list[str]:
    if lobby.seat is None:
        return [_("To look: seats, rules. To leave: quit.")]
    rest = _("To look: seats, rules. To chat: say TEXT. To leave: quit.")
    if lobby.seat != HOST:
        return [_("To seat somebody on a phone, type phone."), rest]
    examples = {
        **({"swap 1 2": _("change over seats 1 and 2")} if lobby.rules.players > 2 else {}),
        "computer 1 hard": _("give seat 1 to the computer; without a level it is normal"),
        "phone 1": _("give seat 1 to somebody on a phone"),
        "remove 1": _("turn away whoever is in seat 1"),
        "hold": _("keep a full table from starting, so as to arrange it"),
        "start": _("let it start"),
    }
    lines = ["  " + joined(" ", [f"{in_own_words(typed):16}", meaning]) for typed, meaning in examples.items()]
    return [_("To arrange the table:"), *lines, rest]


def partnerships(rules: Rules, names: Sequence[str]) -> str | None:
    """None without partners. A seat with an empty name is called by its number."""
    if not rules.partners:
        return None
    called = [name or _("seat {number}").format(number=seat) for seat, name in enumerate(names)]
    first, second = (named(team, called) for team in rules.seats.teams)
    return _("Partners: {first} play against {second}.").format(first=first, second=second)


def waiting(lobby: Lobby) -> str:
    """What keeps the match from beginning."""
    if (empty := lobby.seats.count(None)) and lobby.held:
        return ngettext(
            "Waiting for {count} more player. The table is held until the host starts it.",
            "Waiting for {count} more players. The table is held until the host starts it.",
            empty,
        ).format(count=empty)
    if empty:
        message = ngettext("Waiting for {count} more player.", "Waiting for {count} more players.", empty)
        return message.format(count=empty)
    if not lobby.held:
        return _("Every seat is taken, so the match begins.")
    if lobby.seat == HOST:
        return _("Every seat is taken. The match begins when you start it.")
    return _("Every seat is taken. The match begins when the host starts it.")


def request(asked: JoinRequest) -> str:
    """The name comes last, since it is only the caller's word, and could pass for the rest."""
    if asked.was_turned_away and asked.to_watch:
        message = _('Somebody you turned away, at {address}, asks to watch as "{name}".')
    elif asked.was_turned_away:
        message = _('Somebody you turned away, at {address}, asks to play as "{name}".')
    elif asked.is_known and asked.to_watch:
        message = _('Somebody you have played with, at {address}, asks to watch as "{name}".')
    elif asked.is_known:
        message = _('Somebody you have played with, at {address}, asks to play as "{name}".')
    elif asked.to_watch:
        message = _('Somebody new, at {address}, asks to watch as "{name}".')
    else:
        message = _('Somebody new, at {address}, asks to play as "{name}".')
    return message.format(address=where_from(asked.address), name=asked.name)


def how_to_answer(asked: JoinRequest) -> str:
    yes, no = (in_own_words(f"{verb} {asked.number}") for verb in ("admit", "refuse"))
    return " ".join([request(asked), _("Type {yes} to let them in, or {no}.").format(yes=yes, no=no)])


def watchers_allowed() -> str:
    return _("Others may watch this table. They see only the cards that lie face up.")


def watching(names: Sequence[str]) -> str:
    if not names:
        return _("Nobody is watching now.")
    return ngettext("{names} is watching.", "{names} are watching.", len(names)).format(names=all_of(names))


def machines(seated: Seated, names: Sequence[str]) -> list[str]:
    """Which of them hold more than one hand. Whoever plays the computer alone knows where that runs."""
    tells_of_computers = seated.computers and seated.role != "solo"
    computers = [_computers(seated.computers, names, seated.seat)] if tells_of_computers else []
    return [*computers, *sharing(seated.shared, names)]


def sharing(groups: Sequence[Sequence[int]], names: Sequence[str]) -> list[str]:
    message = _("{names} play on one machine, which holds their hands.")
    return [message.format(names=named(group, names)) for group in groups]


def _computers(seats: Sequence[int], names: Sequence[str], me: int | None) -> str:
    if me == HOST:
        message = ngettext(
            "Your machine runs {computers}, and so holds its hand.",
            "Your machine runs {computers}, and so holds their hands.",
            len(seats),
        )
    else:
        message = ngettext(
            "{host}'s machine runs {computers}, and so holds its hand.",
            "{host}'s machine runs {computers}, and so holds their hands.",
            len(seats),
        )
    return message.format(host=names[HOST], computers=named(seats, names))


def invite(guests: int) -> str:
    """To stand above the command that joins."""
    if guests == 1:
        return _("Your table is open. Ask your opponent to choose Join, or to run:")
    return _("Your table is open. Ask the other players to choose Join, or to run:")


def by_code(invitation: ByCode) -> str:
    """To stand above the code."""
    if invitation.is_reached and invitation.to_watch:
        return _("The players come back by themselves. Whoever wants to watch types this code.")
    if invitation.is_reached:
        return _("People in other homes choose Join and type this code. On this network, it is the password.")
    if invitation.is_reached is None:
        return _("Calling the relay {relay}…").format(relay=invitation.relay.with_port)
    return _("The relay is out of reach, so for now this code is only the password on this network.")


def join_command(invitation: ByCode) -> str:
    """It names any relay but the public one."""
    relay = replace(invitation.relay, place="")
    named = f'"{relay.with_port}"' if ":" in relay.host else relay.with_port
    command = "watch" if invitation.to_watch else "join"
    return f"p2pspite {command} {invitation.code}" + f" --relay {named}" * (relay != PUBLIC)


def message_to_send(invitation: ByCode) -> str:
    message = _("Come and play Spite and Malice! In p2pspite, choose Join and paste this message, or run: {command}")
    return unmarked(("{command}" if invitation.to_watch else message).format(command=join_command(invitation)))


def check_code(code: str, rules: Rules) -> str:
    if rules.players == 2:
        return _("Check code {code}: both screens should show the same.").format(code=code)
    return _("Check code {code}: compare it with every other player, and not only with the host.").format(code=code)
