"""What a person is told of how the match stands, of what comes next, and before a step that cannot be taken back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from p2pspite.game.events import Outcome, Played
from p2pspite.game.moves import Move, PayOff
from p2pspite.game.view import View
from p2pspite.peer.player import Cheated, CompanionState, Decided, LinkChanged, Over
from p2pspite.protocol.errors import Violation
from p2pspite.protocol.header import HOST
from p2pspite.review.luck import luck_in
from p2pspite.text import companions, play
from p2pspite.text.cards import sign
from p2pspite.text.faults import cheated
from p2pspite.text.language import _, all_of, joined, ngettext, pgettext
from p2pspite.text.notices import link_change

from .match_model import Model, Phase

Tone = Literal["text", "strong", "soft", "gold", "good", "bad", "news", "chat"]


@dataclass(frozen=True, slots=True)
class Remark:
    text: str = ""
    tone: Tone = "text"
    label: str = ""


def breaches(proven: Cheated, names: Sequence[str]) -> list[str]:
    return [cheated(breach, names[breach.seat]) for breach in breaches_in(proven)]


def breaches_in(proven: Cheated) -> tuple[Violation, ...]:
    """The one that is blamed comes first."""
    return proven.findings.breaches if proven.findings else (proven.violation,)


def ends_turn_early(move: Move, view: View) -> bool:
    """A discard, while a card could still go to the centre."""
    return move.is_discard and not view.legal_moves()[0].is_discard


def before_quitting(model: Model) -> str:
    if model.is_lesson:
        return _("To take the lesson again, choose it in the menu, or run: {command}").format(command="p2pspite learn")
    if model.is_practice:
        return _("This is practice, so nothing is kept. You go back to the replay.")
    if model.is_watcher:
        return _("The players go on without you.") if model.in_match else _("You stop watching.")
    if not model.in_match:
        return _("The match is over, and its record is kept.") if model.seated else _("No match has begun yet.")
    if model.closed_link:
        message = _("The match cannot go on. To put it away, abandon it under Past matches, or run: {command}")
    elif model.awaits_absent:
        message = _("The match is kept. It can go on only if every player chooses Resume, or runs: {command}")
    elif model.is_out and (model.me == HOST or model.companions.people):
        message = _("The others play through your machine, so they wait until you choose Resume, or run: {command}")
    elif len(model.others) > 1 and model.is_remote:
        message = _("The match is kept, and the others wait for you. To go on, choose Resume, or run: {command}")
    else:
        message = _("The match is kept. To go on with it later, choose Resume, or run: {command}")
    return message.format(command="p2pspite abandon" if model.closed_link else "p2pspite resume")


def before_closing(model: Model) -> str:
    if model.me == HOST:
        return _("This closes the match for everybody, with no winner. It can never be resumed.")
    return _("You can never resume the match, so nobody can finish it. It has no winner.")


def why_no_rematch(model: Model) -> str | None:
    """None if there can be one, or if nobody would expect one."""
    if model.phase is not Phase.OVER or model.can_rematch or model.is_bare or model.me not in model.rematch_seats:
        return None
    if model.cheated:
        return _("There is no rematch after cheating.")
    if names := [link.name for link in model.leavers]:
        message = ngettext(
            "{names} has left, so there can be no rematch.",
            "{names} have left, so there can be no rematch.",
            len(names),
        )
        return message.format(names=all_of(names))
    return _("There can be no rematch until everybody has the end of this match.")


def before_resigning(model: Model) -> str:
    seats, me = model.still_in, model.me or 0
    if model.is_practice:
        return _("This ends the practice.")
    if model.would_withdraw:
        return _what_withdrawing_means(model)
    opponents = model.named(seats.opponents(me))
    if (partner := seats.partner(me)) is not None:
        message = _("This gives up for {partner} too. It gives the match to {names}, and cannot be taken back.")
        return message.format(partner=model.names[partner], names=opponents)
    return _("This gives the match to {names}, and cannot be taken back.").format(names=opponents)


def _what_withdrawing_means(model: Model) -> str:
    if all(seat in model.computers for seat in model.others):
        return _("You withdraw at your turn and lose, and the computers finish at once. This cannot be taken back.")
    if model.me == HOST:
        return _(
            "You withdraw at your turn, your hand is shown, and the others play on through your machine, so keep "
            "the program open. This cannot be taken back."
        )
    return _("You withdraw at your turn, your hand is shown, and the others play on. This cannot be taken back.")


def window_title(model: Model) -> str:
    if model.requests:
        state = _("Somebody asks to come in")
    elif model.is_my_move:
        state = _("Your turn")
    elif model.result:
        state = _("Game over")
    elif model.seated:
        awaited = [seat for seat in model.others if model.view and model.view.turn == seat] or model.others
        state = _("Waiting for {names}").format(names=model.named(awaited))
    else:
        state = _("Waiting")
    return f"{state} - p2pspite"


def waiting(model: Model) -> Remark:
    """What is holding things up, while no move is wanted."""
    if links := model.broken_links:
        if len(model.away) > 1 and model.in_match and not model.closed_link:
            message = _("Waiting for {names} to come back. Whoever has stopped chooses Resume, or runs: {command}")
            return Remark(message.format(names=model.named(sorted(model.away)), command="p2pspite resume"), "bad")
        return Remark(link_change(model.as_shown(model.closed_link or links[0])), "bad")
    if model.awaited is not None:
        return Remark(companions.pass_to(model.names[model.awaited]), "gold")
    if away := [one.name for one in model.companions.people if _holds_up(one, model)]:
        return Remark(companions.not_connected(away), "bad")
    if model.has_stand_in and not model.screen:
        return Remark(_("The computer is playing for you."), "gold")
    if model.is_out and model.in_match and set(model.others) <= set(model.computers):
        return Remark(_("The computers are finishing the match, and their moves are not shown…"), "gold")
    if model.departed or (model.is_out and model.in_match):
        return Remark(play.after_withdrawing(model.me == HOST), "gold")
    if model.result:
        return rematch_offer(model) or Remark(_("The game is over."), "soft")
    if model.shuffling and model.view:
        done, cards = model.shuffling.done, model.shuffling.cards
        message = ngettext(
            "Both sides shuffle {count} card, and prove it {progress}",
            "Both sides shuffle {count} cards, and prove it {progress}",
            cards,
        )
        if (seats := len(model.still_in)) > 2:
            message = ngettext(
                "Each player shuffles {count} card, and proves it {progress}",
                "Each player shuffles {count} cards, and proves it {progress}",
                cards,
            )
        told = message.format(count=cards, progress="●" * done + "○" * (seats - done))
        return Remark(" ".join([told, *filter(None, [slow(model)])]), "soft")
    if told := slow(model):
        return Remark(told, "soft")
    if not model.view or model.view.turn is None:
        many = len(model.still_in) > 2
        return Remark(_("The highest pay-off card starts.") if many else _("The higher pay-off card starts."), "soft")
    if model.view.turn == model.me:
        return Remark("", "soft")
    return Remark(_("{name} is playing…").format(name=model.names[model.view.turn]), "soft")


def slow(model: Model) -> str:
    """Empty unless a shuffle or a card has been waiting for somebody's program."""
    if model.slow_seat is None or model.slow_seat >= len(model.names):
        return ""
    return _("Waiting for {name}'s program…").format(name=model.names[model.slow_seat])


def _holds_up(phone: CompanionState, model: Model) -> bool:
    mover = model.seated.names[model.view.turn] if model.seated and model.view and model.view.turn is not None else None
    return phone.name == mover and not (phone.is_connected or phone.has_stand_in)


def rematch_offer(model: Model) -> Remark | None:
    if not ((seats := model.rematch_offered_by) and model.can_rematch):
        return None
    message = ngettext("{names} asks for a rematch.", "{names} ask for a rematch.", len(seats))
    return Remark(message.format(names=model.named(seats)), "gold")


def resign_label(model: Model) -> str:
    return _("withdraw") if model.would_withdraw else _("resign")


def worst_link(model: Model) -> LinkChanged | None:
    return next(iter(model.broken_links or [link for link in model.links.values() if link.state == "up"]), None)


def link_state(link: LinkChanged, players: int) -> Remark:
    left = pgettext("status", "opponent left") if players == 2 else pgettext("status", "a player left")
    if link.cause == "stopped":
        left = pgettext("status", "a program stopped")
    return {
        "connecting": Remark("○ " + pgettext("status", "connecting"), "gold"),
        "up": Remark("● " + pgettext("status", "linked"), "good"),
        "lost": Remark("○ " + pgettext("status", "link lost"), "bad"),
        "left": Remark("○ " + left, "bad"),
    }[link.state]


def fairness(model: Model) -> Remark:
    match model.result:
        case _ if model.cheated:
            return Remark("✗ " + pgettext("status", "cheating proven"), "bad")
        case Over(fair=True):
            return Remark("✓ " + pgettext("status", "checked: fair"), "good")
        case Over(fair=False):
            return Remark("✗ " + pgettext("status", "not fair"), "bad")
        case Over():
            return Remark("○ " + pgettext("status", "not checked"), "gold")
        case Decided():
            return Remark("○ " + pgettext("status", "checking"), "gold")
    if model.shuffling or not model.view:
        return Remark("○ " + pgettext("status", "shuffling"), "gold")
    return Remark("✓ " + pgettext("status", "shuffles proven"), "good")


def recap(name: str, plays: Sequence[Played]) -> Remark:
    """A turn in one line, for whoever looked away."""
    centre = [_card_played(played) for played in plays if not played.move.is_discard]
    if not plays[-1].move.is_discard:
        message = _("{name} played {cards}.")
    else:
        message = _("{name} played {cards} and discarded {card}.") if centre else _("{name} discarded {card}.")
    return Remark(message.format(name=name, cards=joined(" ", centre), card=sign(plays[-1].card)), "news", "◆ ")


def _card_played(played: Played) -> str:
    if not isinstance(source := played.move.source, PayOff):
        return sign(played.card)
    return (_("{card} (partner's pay-off)") if source.partner else _("{card} (pay-off)")).format(card=sign(played.card))


def standing(model: Model, result: Decided | Over) -> list[Remark]:
    """What is still worth saying of a match once the table has gone."""
    return [*_winner(model, result), *_audit(model, result)[: isinstance(result, Over)]]


def _winner(model: Model, result: Decided | Over) -> list[Remark]:
    match_to = model.rules.match_to
    lines = [Remark(play.result(result.outcome, model.names, model.reader), "strong")]
    if result.match_over and (ending := play.match_result(result.outcome, model.rules, model.names, model.reader)):
        lines.append(Remark(ending, "strong"))
    if match_to:
        scores = play.scores(result.score, model.names)
        lines.append(Remark(_("{scores}, in a match to {points}.").format(scores=scores, points=match_to)))
    if result.match_over and (tally := play.tally(model.wins, model.matches_played)):
        lines.append(Remark(tally))
    return lines


def result_remarks(model: Model, result: Decided | Over) -> list[Remark]:
    """Who won, whether it was fair, who had the cards, and what comes next. What matters most comes first."""
    lines = _winner(model, result)
    if rematch := _rematch(model):
        lines.append(rematch)
    if model.can_rematch and (left := [seat for seat in sorted(model.out) if seat not in model.rematch_seats]):
        lines.append(Remark(_("A rematch is without {names}.").format(names=model.named(left)), "soft"))
    if model.cheated:
        lines += [Remark(sentence, "bad") for sentence in breaches(model.cheated, model.names)]
    if model.is_lesson:
        lines += [Remark(), Remark(model.coaching.message)] if model.coaching else []
    elif model.is_practice:
        lines += [Remark(), Remark(_("This was practice, so it is not recorded."))]
    else:
        lines += [Remark(), *_audit(model, result)]
    return lines


def _audit(model: Model, result: Decided | Over) -> list[Remark]:
    if not isinstance(result, Over):
        return [Remark(_("The result is final. The game is being checked…"), "soft")]
    audit = Remark(
        play.audit(result.fair, model.rules), "gold" if result.fair is None else "good" if result.fair else "bad"
    )
    luck = result.script and luck_in(result.script)
    return [audit, Remark(play.luck(luck, model.names))] if luck else [audit]


def _rematch(model: Model) -> Remark | None:
    if why := why_no_rematch(model):
        return Remark(why, "soft")
    if not (model.rematch_asked and model.can_rematch):
        return rematch_offer(model)
    people = [seat for seat in model.rematch_others if seat not in model.computers] or model.rematch_others
    awaited = model.named([seat for seat in people if seat not in model.rematch_offers] or people)
    return Remark(_("Waiting for {names} to agree to a rematch…").format(names=awaited), "gold")


def headline(outcome: Outcome, me: int | None) -> str:
    if not outcome.winners:
        return pgettext("headline", "A DRAW") if outcome.reason == "stock" else ""
    if me is None:
        return ""
    return pgettext("headline", "YOU WIN") if me in outcome.winners else pgettext("headline", "YOU LOSE")
