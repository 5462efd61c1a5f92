"""Chat, and the promise to resign. The host passes them on, so their author signs them.

It can then drop or delay a line, but cannot put words in a mouth. So that it cannot repeat one either, each line of
a match has a counter. In a lobby, where people come and go and change seats, each has a nonce instead.
"""

from . import codec
from .header import Header, Nonce
from .identity import Identity, Purpose, has_signed, is_sound
from .messages import ChatMessage, LobbyChat, LobbyMessage, Resigning

SignedLine = ChatMessage | Resigning


def sign_line(identity: Identity, match_id: bytes, seat: int, counter: int, said: str | int) -> SignedLine:
    """A line of chat, or given the length of the log, a promise to resign from there on."""
    signature = identity.sign(*_statement(match_id, seat, counter, said))
    if isinstance(said, str):
        return ChatMessage(match_id, seat, counter, said, signature)
    return Resigning(match_id, seat, counter, said, signature)


def is_genuine(line: SignedLine, header: Header) -> bool:
    if line.seat >= len(header.players):
        return False
    said = line.text if isinstance(line, ChatMessage) else line.count
    statement = _statement(header.match_id, line.seat, line.counter, said)
    return has_signed(header.players[line.seat].key, *statement, line.signature)


def sign_lobby_chat(identity: Identity, lobby: LobbyMessage, seat: int, nonce: Nonce, text: str) -> LobbyChat:
    author = lobby.seats[seat]
    assert author
    return LobbyChat(
        seat, nonce, text, identity.sign("lobby-chat", codec.encode([lobby.table, author.name, nonce, text]))
    )


def is_genuine_in_lobby(line: LobbyChat, lobby: LobbyMessage) -> bool:
    """The signature is for whoever sits there, and not for the seat's number, which may change on the way."""
    author = lobby.seats[line.seat] if line.seat < len(lobby.seats) else None
    if not (author and is_sound(author.key)):
        return False
    statement = codec.encode([lobby.table, author.name, line.nonce, line.text])
    return has_signed(author.key, "lobby-chat", statement, line.signature)


def _statement(match_id: bytes, seat: int, counter: int, said: str | int) -> tuple[Purpose, bytes]:
    return "chat" if isinstance(said, str) else "resigning", codec.encode([match_id, seat, counter, said])
