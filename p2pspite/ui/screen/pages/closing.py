"""The sheet that follows a game: who won, whether it was fair, who had the cards, and what comes next."""

from p2pspite.game.events import Outcome
from p2pspite.peer.player import Decided, Over
from p2pspite.text import closing, narration, play
from p2pspite.text.language import _, pgettext
from p2pspite.ui.safeguards import why_no_rematch

from ..toolkit.dialogs import Sheet
from ..toolkit.grid import Button
from ..toolkit.panels import Line
from ..toolkit.theme import Ink
from .captions import leave_button, rematch_offer, what_next
from .sequels import sequels
from .story import Story


def result_sheet(story: Story, result: Decided | Over) -> Sheet:
    """What matters most comes first, in case a small sheet has to be scrolled."""
    match_to = story.rules.match_to
    lines = [Line(play.result(result.outcome, story.names, story.me), Ink.STRONG)]
    if result.match_over and (ending := play.match_result(result.outcome, story.rules, story.names, story.me)):
        lines.append(Line(ending, Ink.STRONG))
    if match_to:
        scores = play.scores(result.score, story.names)
        lines.append(Line(_("{scores}, in a match to {points}.").format(scores=scores, points=match_to)))
    if result.match_over and (tally := closing.tally(story.wins, story.matches_played)):
        lines.append(Line(tally))
    if rematch := _rematch(story):
        lines.append(rematch)
    if story.cheated:
        lines += [Line(sentence, Ink.BAD) for sentence in narration.breaches(story.cheated, story.names)]
    if story.is_lesson:
        lines += [Line(), Line(story.coaching.message)] if story.coaching else []
    elif story.is_practice:
        lines += [Line(), Line(_("This was practice, so it is not recorded."))]
    else:
        lines += [Line(), *_fairness(story, result)]
    buttons = [*what_next(story), *(Button(one.key, one.label) for one in sequels(story))]
    buttons += [Button("esc", pgettext("see the table", "table")), leave_button(story)]
    title = _("Match over") if match_to and result.match_over else _("Game over")
    return Sheet(title, lines, buttons, _headline(result.outcome, story.me), columns=72)


def _fairness(story: Story, result: Decided | Over) -> list[Line]:
    if not isinstance(result, Over):
        return [Line(_("The result is final. The game is being checked…"), Ink.SOFT)]
    audit = Line(play.audit(result.fair, story.rules), {True: Ink.GOOD, False: Ink.BAD, None: Ink.GOLD}[result.fair])
    cards = closing.better_cards(story.edge, story.names, story.me)
    return [audit, Line(cards)] if cards else [audit]


def _rematch(story: Story) -> Line | None:
    if why := why_no_rematch(story):
        return Line(why, Ink.SOFT)
    if not (story.rematch_asked and story.can_rematch):
        return rematch_offer(story)
    people = [seat for seat in story.rematch_others if seat not in story.computers] or story.rematch_others
    awaited = story.named([seat for seat in people if seat not in story.rematch_offers] or people)
    return Line(_("Waiting for {names} to agree to a rematch…").format(names=awaited), Ink.GOLD)


def _headline(outcome: Outcome, me: int | None) -> str:
    if not outcome.winners:
        return pgettext("headline", "A DRAW") if outcome.reason == "stock" else ""
    if me is None:
        return ""
    return pgettext("headline", "YOU WIN") if me in outcome.winners else pgettext("headline", "YOU LOSE")
