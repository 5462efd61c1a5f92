"""What is written on the sheets that can lie over the table."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from p2pspite.app.after_match import ways_to_look_back
from p2pspite.app.guidance import (
    before_closing,
    before_quitting,
    before_resigning,
    headline,
    resign_label,
    result_remarks,
)
from p2pspite.app.moves import CENTRES, DISCARDS, KEYS, PARTNERS, SIDES, SLOTS, Slot
from p2pspite.app.narration import LoggedModel
from p2pspite.game.moves import PARTNERS_PAY_OFF, PAY_OFF
from p2pspite.game.rules import Rules
from p2pspite.game.view import Stack, TableView
from p2pspite.peer.player import Decided, Over
from p2pspite.review.timeline import OpenCards
from p2pspite.text import lobby
from p2pspite.text.language import _, pgettext
from p2pspite.text.rules import how_to_play, rules_line

from ..board.cards import chip
from ..board.scene import home_seat
from ..toolkit.dialogs import YES, Sheet
from ..toolkit.grid import Button, cap
from ..toolkit.panels import Line, aligned, inked, labelled
from ..toolkit.theme import Ink
from .keys import LOOKING_BACK, Hotkey, caps, what_next


def help_sheet(model: LoggedModel) -> Sheet:
    rules = model.rules
    aim = _("Empty your pay-off pile first. Build the centre stacks from ace to queen; kings are wild.")
    lines = [Line(aim, Ink.STRONG), Line()] if rules.build_to == "queen" and not rules.partners else []
    lines += [Line(rules_line(rules)), Line()] if model.table and not model.is_lesson else []
    lines += [Line(_("Keys"), Ink.GOLD), *labelled(_onlookers_keys() if model.is_onlooker else _players_keys(model))]
    marks = {
        f"{cap(SLOTS[Slot(0)])}→2": _("This card, with the heavy border, fits centre stack 2."),
        "▼ ▲": _("The card that you picked up can go here."),
        "◆": _("Another player put this card here in their last turn."),
        "+3": _("Three more cards lie in this side stack."),
    }
    lines += _section(_("Marks"), labelled(marks))
    lines += _how_to_play(rules)
    if model.seated and model.started and not model.is_bare:
        table = [*company_lines(model), *_commitment_lines(model)]
        if code := model.seated.check_code:
            table.append(Line(lobby.check_code(code, rules)))
        if record := model.seated.record:
            table.append(Line(_("Record: {path}").format(path=record)))
        lines += _section(_("This table"), table)
    return Sheet(_("How to play"), lines)


def rules_sheet(rules: Rules) -> Sheet:
    return Sheet(_("The rules at this table"), [Line(rules_line(rules), Ink.STRONG), *_how_to_play(rules)])


def _how_to_play(rules: Rules) -> list[Line]:
    sections = [_section(heading, [Line(text, label="· ") for text in texts]) for heading, texts in how_to_play(rules)]
    return [line for section in sections for line in section]


def _players_keys(model: LoggedModel) -> dict[str, str]:
    partners = {
        cap(KEYS[PARTNERS_PAY_OFF]): _("Pick up your partner's pay-off card."),
        _caps(list(PARTNERS.values())[1:]): _("Pick up the top of your partner's side stack."),
    }
    leave = _("Resign. Quit, keeping the match to resume.")
    if model.would_withdraw:
        leave = _("Withdraw, and let the others play on. Quit, keeping the match to resume.")
    return {
        _caps(SLOTS.values()): _("Pick up a hand card."),
        cap(KEYS[PAY_OFF]): _("Pick up your pay-off card."),
        _caps(SIDES.values()): _("Pick up the top of a side stack."),
        **(partners if model.rules.partners else {}),
        _caps(list(CENTRES.values())[: model.rules.centre_stacks]): _("Put the card on that centre stack."),
        _caps(DISCARDS.values()): _("Discard it on that side stack, which ends your turn."),
        _caps(("left", "right", "enter")): _("The same by pointing. Or click, or drag a card."),
        cap("esc"): _("Put the card back. So does any other key."),
        caps(Hotkey.HINT, Hotkey.UNDO): _("Get a hint, and pick up its card. Take back a play."),
        cap(YES): _("Say yes to a question. No letter does."),
        caps(Hotkey.LOG, Hotkey.PILES, Hotkey.RULES): _("Read the log. Inspect every stack. Read the rules."),
        caps(Hotkey.CHAT, Hotkey.BELL): _("Chat. Turn the bell off or on."),
        caps(Hotkey.STAND_IN, Hotkey.COMPANIONS): _("Let the computer stand in for you. See the phones' links."),
        caps(Hotkey.RESIGN, Hotkey.QUIT): leave,
        cap(" "): _("Skip ahead while the others' moves are shown."),
    }


def _onlookers_keys() -> dict[str, str]:
    return {
        cap(" "): _("Skip ahead while the others' moves are shown."),
        caps(Hotkey.LOG, Hotkey.PILES, Hotkey.RULES): _("Read the log. Inspect every stack. Read the rules."),
        caps(Hotkey.BELL, Hotkey.QUIT): _("Turn the bell off or on. Quit."),
    }


def company_lines(model: LoggedModel) -> list[Line]:
    """Which machines hold several hands, and who is watching."""
    machines = lobby.machines(model.seated, model.names) if model.seated else []
    watching = [lobby.watching(model.watchers)] if model.watchers else []
    return [Line(sentence) for sentence in (*machines, *watching)]


def _commitment_lines(model: LoggedModel) -> list[Line]:
    lines = []
    for name, commitment in zip(model.names, model.started.commitments if model.started else (), strict=False):
        sealed = _("{name}'s seed is sealed by the commitment").format(name=name)
        lines += [Line(sealed, Ink.SOFT), Line(commitment.hex())] if commitment else []
    return lines


def log_sheet(log: Sequence[Line]) -> Sheet:
    return Sheet(_("Log"), log or [Line(_("Nothing has happened yet."), Ink.SOFT)])


def piles_sheet(view: TableView, names: Sequence[str], open_cards: OpenCards | None = None) -> Sheet:
    def stacks(label: str, piles: Sequence[Stack]) -> list[Line]:
        return [_stack(label.format(number=number), stack, view.rules) for number, stack in enumerate(piles, 1)]

    lines, home = [], home_seat(view)
    for seat in (*view.rules.seats.others(home), home):
        payoff = [_stack(_("pay-off"), open_cards.payoffs[seat][::-1], view.rules)] if open_cards else []
        piles = view.players[seat]
        name = _("{name}, who has withdrawn").format(name=names[seat]) if piles.out else names[seat]
        hand = [_stack(_("hand"), piles.shown, view.rules)] if piles.shown else []
        lines += [Line(name, Ink.GOLD), *payoff, *hand, *stacks(_("side {number}"), piles.sides)]
    stock = [_stack(_("stock"), open_cards.stock[::-1], view.rules)] if open_cards else []
    lines += [Line(_("The centre"), Ink.GOLD), *stacks(_("centre {number}"), view.centre), *stock]
    lines += stacks(_("aside {number}"), view.aside)
    labels = zip(lines, aligned([line.label for line in lines]), strict=True)
    lines = [replace(line, label=label) if line.label else line for line, label in labels]
    return Sheet(_("Every stack, from bottom to top"), lines)


def result_sheet(model: LoggedModel, result: Decided | Over, leave: Button) -> Sheet:
    buttons = [*what_next(model), *(LOOKING_BACK[way].button(name) for way, name in ways_to_look_back(model).items())]
    buttons += [Button("esc", pgettext("see the table", "table")), leave]
    title = _("Match over") if model.rules.match_to and result.match_over else _("Game over")
    lines = [*map(inked, result_remarks(model, result))]
    return Sheet(title, lines, buttons, headline(result.outcome, model.reader), columns=72)


def quit_sheet(model: LoggedModel, leave: Button, has_home: bool) -> Sheet:
    buttons = [Button(YES, leave.label), Button("esc", _("stay"))]
    if model.awaits_absent:
        keep = buttons[0] if model.closed_link else Button(YES, _("leave and keep it"))
        buttons[:1] = [keep, Hotkey.CLOSE.button(_("close it for good"))]
    return Sheet(
        _("Leave the table?") if has_home and not model.is_practice else _("Quit?"),
        [Line(before_quitting(model))],
        buttons,
    )


def close_sheet(model: LoggedModel) -> Sheet | None:
    """It lapses if everybody comes back."""
    buttons = [Button(YES, _("close it for good")), Button("esc", _("stay"))]
    return Sheet(_("Close the match?"), [Line(before_closing(model))], buttons) if model.awaits_absent else None


def resign_sheet(model: LoggedModel) -> Sheet | None:
    yes = Button("ctrl r", resign_label(model))  # harder to press than any other yes
    title, how = _("Resign?"), _("Press {key} to resign. Any other key plays on.")
    if model.would_withdraw:
        title, how = _("Withdraw?"), _("Press {key} to withdraw. Any other key plays on.")
    lines = [Line(before_resigning(model)), Line(how.format(key=cap(yes.key)), Ink.STRONG)]
    return Sheet(title, lines, [yes, Button("esc", _("play on"))]) if model.can_resign else None


def _caps(keys: Iterable[str]) -> str:
    return "".join(map(cap, keys))


def _section(heading: str, lines: list[Line]) -> list[Line]:
    return [Line(), Line(heading, Ink.GOLD), *lines]


def _stack(label: str, stack: Stack, rules: Rules) -> Line:
    return Line("" if stack else _("empty"), Ink.FAINT, label, tuple(chip(card, rules) for card in stack))
