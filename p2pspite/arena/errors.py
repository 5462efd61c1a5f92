"""How a run in the arena fails."""


class ArenaError(Exception):
    """The run cannot go on. The message gives the cause and the next step, and may quote an outside bot."""


class UnknownBot(ArenaError):
    """The text names neither a level nor a command."""
