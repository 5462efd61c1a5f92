"""The result of a contest between bots, and why one could not go on."""

from p2pspite.arena import errors
from p2pspite.arena.contest import Contest, Tally
from p2pspite.bots import LEVELS
from p2pspite.game.errors import UnreadableMove
from p2pspite.protocol.printable import printable
from p2pspite.workers import WorkerFailed

from .direction import presentable
from .language import _, fine_percent, ngettext, one_of
from .move_errors import refusal
from .rules import summary
from .system import system_reason

_LONGEST_QUOTE = 160


def standings(contest: Contest, tally: Tally) -> list[str]:
    if contest.rules.match_to:
        title = ngettext("{count} match, seed {seed}, {rules}", "{count} matches, seed {seed}, {rules}", tally.games)
        share = _("A won {share} of the decided matches (95% confidence: {low} to {high}).")
    else:
        title = ngettext("{count} game, seed {seed}, {rules}", "{count} games, seed {seed}, {rules}", tally.games)
        share = _("A won {share} of the decided games (95% confidence: {low} to {high}).")
    width = len(str(tally.games))
    rows = [
        _("{count} won by {letter}, {bot}").format(count=f"{wins:{width}}", letter=letter, bot=printable(name))
        for letter, name, wins in zip((_("A"), _("B")), contest.names, tally.wins, strict=True)
    ]
    rows.append(_("{count} drawn").format(count=f"{tally.draws:{width}}"))
    lines = [title.format(count=tally.games, seed=contest.seed, rules=summary(contest.rules))]
    lines += [f"  {row}" for row in rows]
    if tally.interval:
        low, high = map(fine_percent, tally.interval)
        lines.append(share.format(share=fine_percent(tally.share or 0), low=low, high=high))
        if (teams := len(contest.rules.seats.teams)) > 2:
            lines.append(
                _("B has all the other seats, so an equal A would win {share}.").format(share=fine_percent(1 / teams))
            )
    return lines


def arena_failure(error: errors.ArenaError | WorkerFailed) -> str:
    """Safe to show, whatever an outside bot has written."""
    return presentable(_failure(error))


def _failure(error: errors.ArenaError | WorkerFailed) -> str:
    one_line = _("answer each turn with one line, and print anything else on standard error")
    match error:
        case errors.UnknownBot(bot, why):
            return {
                "no-level": _("there is no bot called {bot}: choose {choices}"),
                "no-command": _('exec: needs a command, as in "exec:python3 my_bot.py"'),
                "quotes": _("{bot} cannot be split into words: check its quotes and backslashes"),
            }[why].format(bot=repr(bot), choices=one_of([*LEVELS, "exec:COMMAND"]))
        case errors.NotStarted(bot, cause):
            return _(
                "{bot} could not be started ({reason}): check the path, and name the interpreter of a script, "
                'as in "exec:python3 my_bot.py"'
            ).format(bot=bot, reason=system_reason(cause))
        case errors.BadAnswer(bot, answer, UnreadableMove()):
            message = _("{bot} answered {answer}, which is not a move: {advice}")
            return message.format(bot=bot, answer=_quote(answer), advice=one_line)
        case errors.BadAnswer(bot, answer, cause):
            message = _('{bot} made the illegal move {answer}. {reason} Answer each turn once, from its "legal" list.')
            return message.format(bot=bot, answer=_quote(answer), reason=refusal(cause))
        case errors.LongAnswer(bot, limit):
            message = _("{bot} wrote {count} bytes or more on one line: {advice}")
            return message.format(bot=bot, count=limit, advice=one_line)
        case errors.TimedOut(bot, seconds):
            return _(
                "{bot} timed out, with no move in {seconds} s: "
                "end each answer with a newline and flush it, or raise --timeout"
            ).format(bot=bot, seconds=f"{seconds:g}")
        case errors.OutputClosed(bot):
            return _("{bot} closed its output without a move: keep it open until the input ends").format(bot=bot)
        case errors.Exited():
            return _exit(error)
        case WorkerFailed(OSError() as cause):
            return _("a worker could not be started ({reason}): try fewer --jobs").format(reason=system_reason(cause))
        case WorkerFailed():
            return _("a worker process died, perhaps for lack of memory: try fewer --jobs")
    raise TypeError(error)


def _exit(error: errors.Exited) -> str:
    if error.status < 0:
        event = _("{bot} was killed by signal {number} when a move was due")
    else:
        event = _("{bot} exited with status {number} when a move was due")
    advice = (
        _("run it by itself to see why") if error.status else _("keep answering until the input ends, over many games")
    )
    message = _("{event}, saying {words}: {advice}") if error.last_words else _("{event}: {advice}")
    return message.format(
        event=event.format(bot=error.bot, number=abs(error.status)), words=_quote(error.last_words), advice=advice
    )


def _quote(text: str) -> str:
    return f'"{text[:_LONGEST_QUOTE]}{"..." if len(text) > _LONGEST_QUOTE else ""}"'
