"""The house rules that a person can choose, and a mistake in those or in the settings file, with how to mend it."""

from pathlib import Path

from p2pspite.game.rules import LEAST_STOCK, RANGES, RuleError
from p2pspite.protocol.printable import printable
from p2pspite.store.settings import LONGEST_PACE, BadSettings, Mistake

from .direction import presentable
from .language import _, all_of, ngettext, one_of, series

_LONGEST_QUOTE = 80  # characters of a line


def house_rules() -> dict[str, tuple[str, str]]:
    """The label of each of `RULE_KEYS`, and what it decides. The options and the forms are made from this, in order."""
    return {
        "players": (_("Players"), _("How many sit at the table, computers included.")),
        "partners": (_("Partners"), _("Four play in two teams, and may play from their partner's piles.")),
        "packs": (_("Packs"), _("How many packs make the deck. More keep the stock from running out.")),
        "payoff": (_("Pay-off cards"), _("The cards in each pay-off pile. Fewer make a shorter game.")),
        "payoffs": (_("Handicap"), _("A handicap: each seat has its own number of pay-off cards.")),
        "centre_stacks": (_("Centre stacks"), _("How many centre stacks can be built at once.")),
        "completed": (_("A completed stack"), _("Whether a completed stack goes under the stock, into it, or aside.")),
        "build_to": (_("Build up to"), _("The rank that completes a stack. With the king, only jokers are wild.")),
        "jokers": (_("Jokers"), _("Two wild jokers join the deck for each pack.")),
        "wild_ace": (_("Wild card as an ace"), _("A wild card may start a centre stack.")),
        "wild_barred": (_("Barred to wild cards"), _("The ranks that a wild card may not stand for.")),
        "forced_aces": (_("Must play face-up aces"), _("You may not discard while a face-up ace can be played.")),
        "forced_hand_aces": (
            _("Must play aces in hand"),
            _("You may not discard while an ace in your hand can be played."),
        ),
        "stock_out": (
            _("If the stock runs out"),
            _("If the stock runs out, the game is drawn or the fewest pay-off cards win."),
        ),
        "undo": (_("Undo"), _("A centre play can be taken back.")),
        "bonus": (_("Bonus for a win"), _("Points for every win, on top of the cards.")),
        "match_to": (_("Match length"), _("The score that wins the match. With 0, it is one game.")),
    }


def bad_settings(error: BadSettings) -> str:
    facts = error.mistake
    if isinstance(facts, RuleError):
        place = _("The rules in {path} do not go together.").format(path=error.path)
        return f"{place} {impossible_rules(facts, in_file=True)}"
    place = _("There is a mistake in {path}, line {line}.").format(path=error.path, line=facts.line)
    if facts.why == "syntax":
        return " ".join([place, _cause(facts), _("That line reads: {text}").format(text=_visible(facts.written))])
    step = _("Mend that, or remove the file.")
    if facts.why == "misplaced" and facts.allowed:
        step = _("Move it there. If the file lacks that heading, add it at the end.")
    return f"{place} {_cause(facts)} {step}"


def not_the_settings(found: Path, path: Path) -> str:
    message = _("{found} is not read. If it holds your settings, save it as plain text under the name {name}.")
    return presentable(message.format(found=found, name=path.name))


def impossible_rules(error: RuleError, in_file: bool = False) -> str:
    """The next step is given as an option, or as a line of the file."""

    def choice(key: str, value: int) -> str:
        return f"{key} = {value}" if in_file else f"--{key} {value}"

    if error.why == "partners":
        message = _("Partners need four players, and not {players}: choose {choice}, or do without partners.")
        return message.format(players=error.players, choice=choice("players", 4))
    if error.why == "piles":
        message = ngettext(
            "There is {count} pay-off pile for {players} players: list one for each seat.",
            "There are {count} pay-off piles for {players} players: list one for each seat.",
            error.count,
        )
        return message.format(count=error.count, players=error.players)
    more_packs = _("Choose {choice}, or smaller pay-off piles.").format(choice=choice("packs", error.packs))
    return small_stock(error, more_packs)


def small_stock(error: RuleError, more_packs: str) -> str:
    """`more_packs` is the next step, if there can be as many as are needed."""
    step = more_packs if error.packs in RANGES["packs"] else _("Choose smaller pay-off piles.")
    if error.count > 0:
        cause = ngettext(
            "The deal would leave {count} card in the stock, and {players} players need {least}.",
            "The deal would leave {count} cards in the stock, and {players} players need {least}.",
            error.count,
        )
    else:
        cause = _("The pay-off piles would take all the cards, and {players} players need a stock of {least}.")
    return f"{cause.format(count=error.count, players=error.players, least=LEAST_STOCK * error.players)} {step}"


def _visible(line: str) -> str:
    """A no-break space, say, is shown by its number."""
    start = line.replace("\t", " ").strip(" ")[:_LONGEST_QUOTE]
    return "".join(one if one.isprintable() or one == "\u200c" else f"<U+{ord(one):04X}>" for one in start)


def _cause(facts: Mistake) -> str:
    allowed = [str(one) for one in facts.allowed] or [""]
    causes = {
        "encoding": _("It is not UTF-8, so save the file with that encoding."),
        "syntax": _(
            'Give each heading and setting once, in plain text, as in [rules], name = "Ann", jokers = true, '
            "pace = 0.5 or payoffs = [20, 12]: with straight quotes, true and false in small letters, "
            "and # before a comment."
        ),
        "no-section": _("There is no section [{key}]: there are {all}."),
        "section": _("{key} must be a section, headed [{key}]."),
        "unknown": _("There is no setting {key} (there are {keys})."),
        "misspelt": _("There is no setting {key} (did you mean {first}?)."),
        "misplaced": _("There is no setting {key} (it belongs under [{first}]).")
        if facts.allowed
        else _("There is no setting {key} (it belongs above the first section)."),
        "text": _('{key} must be text in quotes, as in {key} = "Ann".'),
        "long": _("That name is too long: it may take {most} bytes. Choose a shorter one."),
        "choice": _("{key} must be {values}."),
        "whole": _("{key} must be a whole number from {first} to {last}."),
        "pace": _("{key} must be a number of seconds from 0 to {pace}."),
        "piles": _("{key} must list a whole number from {first} to {last} for each seat, as in [20, 12]."),
        "relay": _('{key} must be an address in quotes, as in "relay.example.org:4001".'),
        "ranks": _('{key} must list ranks from 2 to K, as in ["2", "7"].'),
    }
    lists = {"keys": series(allowed), "all": all_of(allowed), "values": one_of(allowed)}
    limits = {"most": allowed[-1], "pace": LONGEST_PACE}
    return causes[facts.why].format(key=printable(facts.key), first=allowed[0], last=allowed[-1], **lists, **limits)
