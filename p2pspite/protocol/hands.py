"""A seat's hands, as they look to whoever has its seed: that seat during a game, and anybody afterwards."""

from p2pspite.deck.masking import decrypt
from p2pspite.deck.seeds import Seed
from p2pspite.game.cards import FACES, Card
from p2pspite.game.engine import Handle, Mixed

from .hidden import HiddenGame


class OpenHands:
    def __init__(self, game: HiddenGame, seat: int, seed: Seed) -> None:
        self._game, self._seat, self._secret = game, seat, game.secret_of(seat, seed)
        self._faces: dict[Handle, Card] = {}
        self._origins: dict[Handle, Handle] = {}
        self._followed = 0  # of the game's mixes

    def face(self, handle: Handle) -> Card:
        if handle not in self._faces:
            self._faces[handle] = FACES[decrypt(self._game.held[handle], self._secret)]
        return self._faces[handle]

    def origin(self, handle: Handle) -> Handle:
        return self.origins.get(handle, handle)

    @property
    def origins(self) -> dict[Handle, Handle]:
        """For each card that this seat has mixed, the one that it drew.

        A mix may be in any order, so the cards are followed by their faces. Of two equal ones, either will do.
        """
        for number, mix in enumerate(self._game.mixes[self._followed :], self._followed):
            inputs = list(mix.inputs) if mix.seat == self._seat else []
            for position in range(len(inputs)):
                handle = Mixed(number, position)
                inputs.remove(source := next(one for one in inputs if self.face(one) == self.face(handle)))
                self._origins[handle] = self._origins.get(source, source)
        self._followed = len(self._game.mixes)
        return self._origins


def origins_in(game: HiddenGame) -> dict[Handle, Handle]:
    """As `OpenHands.origins`, for all the seats whose seeds are out."""
    hands = (OpenHands(game, seat, seed) for seat, seed in game.seeds.items())
    return {handle: origin for one in hands for handle, origin in one.origins.items()}


def shown_in_shuffles(game: HiddenGame) -> dict[Handle, Card]:
    """The cards that everybody saw, by their places in the shuffles. Mixed ones have none until all seeds are out."""
    origins = origins_in(game) if len(game.seeds) == len(game.seats) else {}
    placed = {origins.get(handle, handle): card for handle, card in game.shown.items()}
    return {handle: card for handle, card in placed.items() if not isinstance(handle, Mixed)}


def known_faces(game: HiddenGame) -> dict[Handle, Card]:
    """What a game that has not passed its audit gives away: what was shown, and mixed hands whose seeds are out."""
    faces = shown_in_shuffles(game)
    for seat, seed in game.seeds.items() if game.mixes else ():
        hands = OpenHands(game, seat, seed)
        faces |= {handle: hands.face(handle) for handle in game.drawn[seat]}
    return faces
