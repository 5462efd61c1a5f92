"""Phones, a screen that is passed round, and the computer as a stand-in."""

from collections.abc import Sequence

from p2pspite.peer.player import Companions, CompanionState

from .language import _, all_of, ngettext
from .network import firewall


def called(one: CompanionState) -> str:
    return one.name or _("Phone {number}").format(number=one.number)


def state(one: CompanionState) -> str:
    if one.has_stand_in:
        message = _("{name}: the computer is standing in.")
    elif not one.is_phone:
        message = _("{name} plays at this screen.")
    elif one.links:
        message = _("{name}: waiting for a phone to open the link.")
    else:
        message = _("{name}: the phone is connected.") if one.is_connected else _("{name}: the phone is not connected.")
    return message.format(name=called(one))


def listed(companions: Companions) -> list[str]:
    """For whoever types."""
    lines = []
    for one in companions.people:
        lines += [
            _("{number}. {label}").format(number=one.number, label=state(one)),
            *(f"  {link}" for link in one.links),
        ]
    if not lines:
        return [_("This machine runs no seat for anybody else. In the lobby, type phone to add one.")]
    how = _(
        "For a new link, type link and the number. For the computer to stand in, away and the number, and then back."
    )
    return [*lines, how]


def how_to_open(one: CompanionState) -> str:
    if one.name:
        return _("{name}: point your phone's camera at the code, or open the link.").format(name=one.name)
    return _("Point a phone's camera at the code, or open the link.")


def link_is_private() -> str:
    return _("It works once. Whoever opens it gets the seat, and sees the hand.")


def unreached(companions: Companions) -> list[str]:
    if (port := companions.unreached_port) is None:
        return []
    cause = _(
        "A phone has not got through yet. It has to be on this machine's network: guest Wi-Fi keeps devices apart."
    )
    return [cause, *firewall(port)]


def stand_ins(before: Sequence[int], now: Sequence[int], names: Sequence[str]) -> list[str]:
    came = [_("The computer is standing in for {name}.").format(name=names[seat]) for seat in now if seat not in before]
    went = [
        _("The computer no longer plays for {name}.").format(name=names[seat]) for seat in before if seat not in now
    ]
    return [*came, *went]


def ask_of_stand_in(on: bool, name: str) -> str:
    return (_("Let the computer stand in for {name}?") if on else _("Give {name} the seat back?")).format(name=name)


def before_standing_in() -> str:
    return _("The computer makes the moves until the seat is taken back, and they stand. The others are told.")


def before_new_link() -> str:
    return _("The last link, and any phone that has used it, is cut off.")


def pass_to(name: str) -> str:
    return _("It is {name}'s turn. Pass the screen to them, and look away.").format(name=name)


def not_connected(names: Sequence[str]) -> str:
    message = ngettext("Waiting for {names}'s phone.", "Waiting for the phones of {names}.", len(names))
    return message.format(names=all_of(names))
