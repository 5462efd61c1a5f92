"""The rules at a table: in a phrase, in a line, and in full."""

from p2pspite.game.rules import AMPLE_STOCK, MOST_DRAWS, UNDOS_PER_TURN, Rules

from .cards import a_rank
from .language import _, all_of, ngettext, one_of, series


def title(rules: Rules) -> str:
    """A rule set keeps the name by which it is typed."""
    return rules.rule_set or _("house rules")


def clauses(rules: Rules) -> list[str]:
    """What a guest needs to know, a short phrase for each rule."""
    completed = {
        "under": _("completed stacks go under the stock"),
        "into": _("completed stacks go into the stock"),
        "aside": _("completed stacks are set aside"),
    }
    if rules.payoffs:
        piles = _("pay-off piles of {counts} cards").format(counts=_piles(rules))
    else:
        piles = _("{count} pay-off cards").format(count=rules.payoff)
    jokers = _("four wild jokers") if rules.packs == 2 else _("{count} wild jokers").format(count=2 * rules.packs)
    if len(rules.seats.teams) > 2:
        fewest = _("the smallest pay-off pile wins if the stock runs out")
    elif rules.partners:
        fewest = _("the team with fewer pay-off cards wins if the stock runs out")
    else:
        fewest = _("the smaller pay-off pile wins if the stock runs out")
    bonus = ngettext("{count} bonus point for a win", "{count} bonus points for a win", rules.bonus)
    points = ngettext("match to {count} point", "match to {count} points", rules.match_to)
    every = [
        (rules.partners, _("two teams of partners")),
        (rules.players > 2 and not rules.partners, _("{count} players").format(count=rules.players)),
        (rules.packs > 2 or rules.players > 2, _("{count} packs").format(count=rules.packs)),
        (True, piles),
        (True, _("{count} centre stacks").format(count=rules.centre_stacks)),
        (True, completed[rules.completed]),
        (rules.build_to == "king", _("kings complete a stack and are not wild")),
        (rules.jokers, jokers),
        (not rules.wild_ace, _("a wild card may not start a stack")),
        (bool(rules.wild_barred), _("a wild card may not stand for {ranks}").format(ranks=_barred(rules))),
        (rules.forced_aces, _("face-up aces must be played")),
        (rules.forced_hand_aces, _("aces in the hand must be played")),
        (rules.stock_out == "fewest", fewest),
        (not rules.undo, _("no undo")),
        (rules.bonus > 0, bonus.format(count=rules.bonus)),
        (rules.match_to > 0, points.format(count=rules.match_to)),
    ]
    return [clause for applies, clause in every if applies]


def summary(rules: Rules) -> str:
    return f"{title(rules)} ({series(clauses(rules))})"


def rules_line(rules: Rules) -> str:
    return _("Rules: {rules}.").format(rules=summary(rules))


def stock_warning(rules: Rules) -> str | None:
    """What a host should know before the game, if the stock is small."""
    if not rules.stock_may_run_out:
        return None
    message = _(
        "The deal leaves only {count} cards in the stock, so it may run out. "
        "More packs (--packs {packs}) would leave more."
    )
    return message.format(count=rules.stock, packs=rules.packs_for(AMPLE_STOCK))


def how_to_play(rules: Rules) -> list[tuple[str, list[str]]]:
    """Headings, and their paragraphs."""
    return [
        (_("The aim"), _aim(rules)),
        (_("The table"), _table(rules)),
        (_("Your turn"), _turn(rules)),
        (_("The end"), [*_end(rules), _score(rules), *_withdrawing(rules)]),
    ]


def _piles(rules: Rules) -> str:
    return all_of([str(rules.pile(seat)) for seat in rules.seats])


def _barred(rules: Rules) -> str:
    return one_of([a_rank(rank) for rank in rules.wild_barred])


def _aim(rules: Rules) -> list[str]:
    if rules.partners:
        aim = _("You and the player opposite are partners. Be the first team to play both its pay-off piles.")
        paragraphs = [" ".join([aim, _("Suits play no part.")])]
    elif rules.payoffs:
        paragraphs = [_("Be the first to play all the cards of your pay-off pile. Suits play no part.")]
    else:
        aim = _("Be the first to play all {count} cards of your pay-off pile. Suits play no part.")
        paragraphs = [aim.format(count=rules.payoff)]
    if rules.payoffs:
        handicap = _("The piles have {counts} cards, in order of seat and beginning with the host's.")
        paragraphs.append(handicap.format(counts=_piles(rules)))
    elif rules.partners:
        paragraphs.append(_("Each pile has {count} cards.").format(count=rules.payoff))
    return paragraphs


def _table(rules: Rules) -> list[str]:
    if rules.players == 2:
        start = _(
            "Your pay-off pile is face down but for its top card. The player with the higher top card starts "
            "(ace low, king high); on a tie both piles are shuffled."
        )
    else:
        start = _(
            "Your pay-off pile is face down but for its top card. The player with the highest top card starts "
            "(ace low, king high); on a tie, those who tied shuffle their piles and compare again. "
            "Play then goes round the table in order of seat."
        )
    if rules.jokers and rules.build_to == "king":
        start += " " + _("For the start, a joker counts as a king.")
    centre = {
        "queen": _("The {count} centre stacks are shared. Each is built ace, 2, 3 and so on up to the queen."),
        "king": _("The {count} centre stacks are shared. Each is built ace, 2, 3 and so on up to the king."),
    }
    completed = {
        "under": _("Then it is shuffled and put under the stock, and its place is free."),
        "into": _("Then it is shuffled and mixed into the whole stock, and its place is free."),
        "aside": _(
            "Then it is set aside, and its place is free. When a player has to draw more cards than the stock holds, "
            "all that is set aside is shuffled and put under the stock."
        ),
    }
    deck = _("The deck has {count} cards, from {packs} packs.").format(count=len(rules.deck), packs=rules.packs)
    return [
        deck,
        start,
        f"{centre[rules.build_to].format(count=rules.centre_stacks)} {completed[rules.completed]}",
        _wild(rules),
        _("Your four side stacks hold your discards, face up and in any order. Only a top card can be played."),
    ]


def _wild(rules: Rules) -> str:
    if rules.build_to == "queen":
        sentences = [_("A king or a joker is wild.") if rules.jokers else _("A king is wild.")]
    elif rules.jokers:
        sentences = [_("A joker is wild, and a king is not.")]
    else:
        return _("No card is wild.")
    if not rules.wild_ace:
        sentences.append(_("It stands for the rank that a stack needs, though it may not start a stack."))
    elif rules.wild_barred or rules.build_to == "king":
        sentences.append(_("It stands for the rank that a stack needs, and may start a stack."))
    else:
        sentences.append(_("It stands for the rank that a stack needs, ace and queen included."))
    if rules.wild_barred:
        sentences.append(_("It may never stand for {ranks}.").format(ranks=_barred(rules)))
    return " ".join([*sentences, _("On a side stack it stays wild.")])


def _turn(rules: Rules) -> list[str]:
    play = _(
        "Play as many cards as you like to the centre: from your hand, from the top of your pay-off pile, or from "
        "the top of one of your side stacks. When you play a pay-off card, the next is turned up. If you play your "
        "whole hand, you draw five more and go on."
    )
    partner = _(
        "You may also play the top of your partner's pay-off pile and of their side stacks. You never see their hand, "
        "and you discard only on your own side stacks. If your own pile is empty, you play on."
    )
    discard = _(
        "End your turn by discarding a hand card on one of your side stacks. There is no passing, and nothing "
        "else moves: not pay-off to side, not side to side, nothing out of the centre."
    )
    if rules.partners:
        aces = _(
            "You may not discard while an ace on top of a pay-off pile or a side stack, yours or your partner's, "
            "can be played."
        )
    else:
        aces = _("You may not discard while an ace on top of your pay-off pile or a side stack can be played.")
    hand_aces = _(
        "You may not discard while an ace in your hand can be played. Your own program sees to that. The others check "
        "it after the game, and a breach forfeits the game even if it was won."
    )
    if rules.completed == "aside":
        undo = _(
            "Undo takes back a centre play of this turn, up to {count} times. It never takes back a "
            "discard, or crosses a draw, a turned-up card or a completed stack."
        )
    else:
        undo = _(
            "Undo takes back a centre play of this turn, up to {count} times. It never takes back a "
            "discard, or crosses a draw, a turned-up card or a shuffle."
        )
    every = [
        (True, _("Draw until you hold five cards. That is done for you.")),
        (True, play),
        (rules.partners, partner),
        (True, discard),
        (rules.forced_aces, aces),
        (rules.forced_hand_aces, hand_aces),
        (rules.undo, undo.format(count=UNDOS_PER_TURN)),
    ]
    return [paragraph for applies, paragraph in every if applies]


def _end(rules: Rules) -> list[str]:
    if rules.stock_out == "draw":
        stock_out = _("If a player has to draw more cards than the stock holds, the game is a draw.")
    elif rules.partners:
        stock_out = _(
            "If a player has to draw more cards than the stock holds, the team with fewer pay-off cards wins; "
            "equal teams draw."
        )
    elif rules.players > 2:
        stock_out = _(
            "If a player has to draw more cards than the stock holds, the smallest pay-off pile wins; "
            "if two are smallest, the game is a draw."
        )
    else:
        stock_out = _(
            "If a player has to draw more cards than the stock holds, the smaller pay-off pile wins; equal piles draw."
        )
    if rules.completed == "aside":
        stock_out += " " + _("That happens only when nothing is set aside.")
    if rules.partners:
        return [_("Playing your team's last pay-off card wins at once."), stock_out]
    return [_("Playing your last pay-off card wins at once."), stock_out]


def _score(rules: Rules) -> str:
    if rules.partners:
        draw = _("Both winners score the cards left in the losers' pay-off piles.")
        fewest = _(
            "Both winners score the cards left in the losers' pay-off piles, or the difference if the stock ran out."
        )
    elif rules.players > 2:
        draw = _("The winner scores the pay-off cards of everybody else who is still in.")
        fewest = _(
            "The winner scores the pay-off cards of everybody else who is still in, "
            "or the lead over each of them, added up, if the stock ran out."
        )
    else:
        draw = _("The winner scores the cards left in the loser's pay-off pile.")
        fewest = _(
            "The winner scores the cards left in the loser's pay-off pile, or the difference if the stock ran out."
        )
    sentences = [draw if rules.stock_out == "draw" else fewest]
    if rules.bonus:
        bonus = ngettext("Every win scores {count} point more.", "Every win scores {count} points more.", rules.bonus)
        sentences.append(bonus.format(count=rules.bonus))
    if rules.match_to:
        games = ngettext(
            "Games follow each other until a player has {count} point.",
            "Games follow each other until a player has {count} points.",
            rules.match_to,
        )
        sentences.append(games.format(count=rules.match_to))
        sentences.append(_("After {count} drawn games running, the match is a draw.").format(count=MOST_DRAWS))
    if rules.partners:
        sentences.append(_("Resigning gives up the match for both partners."))
    elif rules.players == 2:
        sentences.append(_("Resigning gives up the match."))
    return " ".join(sentences)


def _withdrawing(rules: Rules) -> list[str]:
    paragraph = _(
        "While three or more are still in, resigning withdraws you from the match when you next have to move, and the "
        "others play on. Your cards stay where they lie, out of play, and your hand is shown. "
        "With two left, resigning ends the match."
    )
    return [paragraph] if len(rules.seats.teams) > 2 else []
