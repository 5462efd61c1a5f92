"""The sheet that follows a game: who won, whether it was fair, who had the cards, and what comes next."""

from p2pspite.app import narration
from p2pspite.app.prompts import why_no_rematch
from p2pspite.app.story_ import LoggedModel
from p2pspite.game.events import Outcome
from p2pspite.peer.player import Decided, Over
from p2pspite.text import closing, play
from p2pspite.text.language import _, pgettext

from ..toolkit.dialogs import Sheet
from ..toolkit.grid import Button
from ..toolkit.panels import Line
from ..toolkit.theme import Ink
from .captions import leave_button, rematch_offer, what_next
from .sequels import sequels


def result_sheet(model: LoggedModel, result: Decided | Over) -> Sheet:
    """What matters most comes first, in case a small sheet has to be scrolled."""
    match_to = model.rules.match_to
    lines = [Line(play.result(result.outcome, model.names, model.me), Ink.STRONG)]
    if result.match_over and (ending := play.match_result(result.outcome, model.rules, model.names, model.me)):
        lines.append(Line(ending, Ink.STRONG))
    if match_to:
        scores = play.scores(result.score, model.names)
        lines.append(Line(_("{scores}, in a match to {points}.").format(scores=scores, points=match_to)))
    if result.match_over and (tally := closing.tally(model.wins, model.matches_played)):
        lines.append(Line(tally))
    if rematch := _rematch(model):
        lines.append(rematch)
    if model.cheated:
        lines += [Line(sentence, Ink.BAD) for sentence in narration.breaches(model.cheated, model.names)]
    if model.is_lesson:
        lines += [Line(), Line(model.coaching.message)] if model.coaching else []
    elif model.is_practice:
        lines += [Line(), Line(_("This was practice, so it is not recorded."))]
    else:
        lines += [Line(), *_fairness(model, result)]
    buttons = [*what_next(model), *(Button(one.key, one.label) for one in sequels(model))]
    buttons += [Button("esc", pgettext("see the table", "table")), leave_button(model)]
    title = _("Match over") if match_to and result.match_over else _("Game over")
    return Sheet(title, lines, buttons, _headline(result.outcome, model.me), columns=72)


def _fairness(model: LoggedModel, result: Decided | Over) -> list[Line]:
    if not isinstance(result, Over):
        return [Line(_("The result is final. The game is being checked…"), Ink.SOFT)]
    audit = Line(play.audit(result.fair, model.rules), {True: Ink.GOOD, False: Ink.BAD, None: Ink.GOLD}[result.fair])
    cards = closing.better_cards(model.edge, model.names, model.me)
    return [audit, Line(cards)] if cards else [audit]


def _rematch(model: LoggedModel) -> Line | None:
    if why := why_no_rematch(model):
        return Line(why, Ink.SOFT)
    if not (model.rematch_asked and model.can_rematch):
        return rematch_offer(model)
    people = [seat for seat in model.rematch_others if seat not in model.computers] or model.rematch_others
    awaited = model.named([seat for seat in people if seat not in model.rematch_offers] or people)
    return Line(_("Waiting for {names} to agree to a rematch…").format(names=awaited), Ink.GOLD)


def _headline(outcome: Outcome, me: int | None) -> str:
    if not outcome.winners:
        return pgettext("headline", "A DRAW") if outcome.reason == "stock" else ""
    if me is None:
        return ""
    return pgettext("headline", "YOU WIN") if me in outcome.winners else pgettext("headline", "YOU LOSE")
