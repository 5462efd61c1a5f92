"""How a link fails. What the caller does next differs: try again, ask for a password, or stop."""

from p2pspite.protocol.errors import Failure


class LinkError(Failure):
    """Trying again would not help."""


class LinkDown(LinkError):
    """The other side could not be reached, or has gone. It may come back."""


class Garbled(LinkError):
    """The other side sent what the protocol does not allow here."""

    def __init__(self, detail: str) -> None:
        super().__init__(
            f"The other program sent something that makes no sense ({detail}). Check that you both run an unchanged "
            "p2pspite; `p2pspite resume` goes on with a match."
        )


class WrongTable(LinkError):
    """What answers at this address is not the table that is wanted."""


class UnknownMatch(WrongTable):
    """The right host answers, but is not playing this match."""


class PasswordNeeded(LinkError):
    pass
