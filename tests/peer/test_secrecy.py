"""Seats play, and all that they hold, alone or pooled, is searched for what they must not know."""

import gc
import io
from collections import Counter
from dataclasses import replace
from types import FunctionType, ModuleType

import pytest

from p2pspite.deck.draw_proof import Pass
from p2pspite.deck.group import BASE, NEUTRAL, encode, minus, plus, times
from p2pspite.deck.masking import face_up, flat, remask, share_of
from p2pspite.deck.seeds import Seed
from p2pspite.game.cards import FACES
from p2pspite.game.engine import Handle
from p2pspite.game.rules import Rules
from p2pspite.peer.runtime import Runtime
from p2pspite.peer.signer import Signer
from p2pspite.protocol.entries import envelope_of
from p2pspite.protocol.hands import OpenHands
from p2pspite.protocol.record import RecordReader
from p2pspite.protocol.referee import Referee
from p2pspite.store import seed_file
from p2pspite.store.folder import Folder, seed_path
from p2pspite.store.seed_file import Endpoint
from scripts.lab.duel import SHORT, Duel, eager
from scripts.lab.folders import folder_of
from tests.players import seed_of

FACE_POINTS = {times(face + 1, BASE): card for face, card in enumerate(FACES)}


def memory_of(holder):
    """The bytes and large numbers that can be reached from it."""
    found, seen, todo = [], set(), [holder]
    while todo:
        thing = todo.pop()
        if id(thing) not in seen and not isinstance(thing, type | ModuleType | FunctionType):
            seen.add(id(thing))
            todo += gc.get_referents(thing)
            if isinstance(thing, bytes | bytearray):
                found.append(bytes(thing))
            elif isinstance(thing, int) and thing > 2**64:
                found.append(encode(thing))
    return found


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def everything_in(seat, received):
    return b"".join([*received, *memory_of(seat), *(path.read_bytes() for path in files_in(seat.runtime.folder.path))])


@pytest.mark.slow
def test_a_seat_holds_neither_the_other_seed_nor_its_share_of_a_card_that_is_hidden_from_it(tmp_path):
    duel = Duel(replace(SHORT, completed="into", payoff=8))
    endpoint = Endpoint("computer")
    machines = [Runtime(Folder(tmp_path / str(n))) for n in (0, 1)]
    for n, machine in enumerate(machines):
        machine.identity = duel.identities[n]
    seats = [Signer.create(machines[n], duel.header, n, endpoint) for n in (0, 1)]
    received = [[], []]
    while (due := seats[0].log.due).duty != "seed":
        mover = seats[due.seat]
        signed, _ = mover.sign(eager(mover.view()) if mover.needs_decision else None)
        seats[1 - due.seat].receive(signed)
        received[1 - due.seat].append(signed)

    # What a seat holds only grows during a game, so the last moment before the seeds stands for all the others.
    game = seats[0].log.game
    assert game.engine.shuffles > 1
    handles = [Handle(n, at) for n, mixing in enumerate(game.shuffles) for at in range(len(mixing.inputs))]
    for seat, other in (seats, seats[::-1]):
        held, seed = everything_in(seat, received[seat.seat]), Seed(seed_of(other))
        secret = game.secret_of(other.seat, seed)
        assert seed_of(seat) in held and seed.value not in held and encode(secret) not in held
        # It can always work out its own share, so the other's is the one that matters. For a draw there is none.
        opened = {handle for handle in handles if share_of(game.masked(handle), secret) in held}
        assert opened == game.shown.keys() - game.held.keys() != set()
        theirs = OpenHands(game, other.seat, seed).origins.keys() | game.drawn[other.seat]
        opened = {handle for handle in theirs if share_of(game.held[handle], secret) in held}
        assert opened == theirs & game.shown.keys() != set() and not opened & {*game.engine.hands[other.seat]}
    for seat in seats:
        seat.close()


def by_shares(game, log, seeds, card):
    """Take off any of the pooled keys, and then try every share in the log, plain or decrypted, for what is left."""
    secrets = [game.secret_of(seat, Seed(seed)) for seat, seed in seeds.items()]
    published = {NEUTRAL}
    for entry in (envelope_of(signed).entry() for signed in log):
        published.update(getattr(entry, "shares", [getattr(entry, "share", NEUTRAL)]))
        if isinstance(entry, Pass):
            pairs = zip(entry.masks, entry.shares, strict=True)
            published.update(plus(share, times(secret, mask)) for mask, share in pairs for secret in secrets)
    rests = [minus(card.b, share_of(card, secret)) for secret in (sum(secrets), *secrets)]
    return next(filter(None, (FACE_POINTS.get(minus(rest, share)) for rest in rests for share in published)), None)


def by_orders(game, heads, seeds, handle):
    """Follow the card back through each seat's part of its shuffle, trying every pooled seed for that seat's mask."""
    shuffle, place = game.shuffles[handle.shuffle], handle.position
    key, size = plus(*game.keys.values()), len(shuffle.inputs)
    lists = [[face_up(FACES.index(card), key) for card in shuffle.inputs], *shuffle.outputs]
    for step in reversed(range(len(shuffle.seats))):
        statement = game.context(heads[shuffle.positions[step]], shuffle.seats[step]).digest(
            b"shuffle", flat(lists[step])
        )
        masks = (Seed(seed).scalars(b"mask", statement, place + 1)[place] for seed in seeds.values())
        sources = {remask(lists[step + 1][place], -mask, key) for mask in masks}
        place = next((at for at in range(size) if lists[step][at] in sources), None)
        if place is None:
            return None
    return shuffle.inputs[place]


@pytest.fixture(scope="module")
def four():
    duel = Duel(Rules(players=4, payoff=11, centre_stacks=4), "secrecy", choose=lambda view: view.legal_moves()[-1])
    return duel.until(lambda: all(duel.referee.game.engine.hands) and duel.due.duty == "move")


@pytest.mark.parametrize("honest", range(4))
@pytest.mark.slow
def test_all_the_others_and_a_watcher_together_cannot_open_one_seats_hand_or_the_stock(four, tmp_path, honest):
    duel, leaver = four.fork(), (honest + 1) % 4
    for moment in ("before", "after"):
        if moment == "after":  # by then the honest seat has also drawn a card of which the leaver gave no share
            duel.withdraw(leaver).until_due(honest, "move")
        records = {seat: folder_of(duel, seat, tmp_path / moment / str(seat)) for seat in range(4) if seat != honest}
        seeds = {seat: seed_file.load(seed_path(record)).seed for seat, record in records.items()}
        [record] = {record.read_bytes() for record in records.values()}
        reader = RecordReader(io.BytesIO(record).read)
        watcher, log = Referee(reader.header()), [frame.payload for frame in reader.frames()]
        for signed in log:
            watcher.judge(signed, proven=True)

        game, heads = watcher.game, watcher.heads
        hands, stock = OpenHands(game, honest, Seed(duel.seed(honest))), game.engine.stock
        mixed = game.engine.hands[honest]
        drawn = list(map(hands.origin, mixed))
        secret = game.secret_of(honest, Seed(duel.seed(honest)))
        pooled = b"".join([*memory_of(watcher), *(path.read_bytes() for path in files_in(tmp_path))])
        assert duel.seed(honest) not in pooled and encode(secret) not in pooled
        held = [game.held[handle] for handle in (*mixed, *drawn)]
        assert not [card for card in (*held, *map(game.masked, (*drawn, *stock))) if share_of(card, secret) in pooled]

        def opened(seeds, handles, game=game, log=log, heads=heads):
            return [(by_shares(game, log, seeds, game.masked(h)), by_orders(game, heads, seeds, h)) for h in handles]

        targets = [*drawn, *stock[:2], stock[-1]]
        assert opened(seeds, targets) == [(None, None)] * len(targets)
        assert not any(by_shares(game, log, seeds, card) for card in held)

        # The controls: the attacks open a colluder's own hand, and everything once they have the last seed.
        colluder = (honest + 2) % 4
        own = OpenHands(game, colluder, Seed(seeds[colluder]))
        for handle in game.engine.hands[colluder]:
            for card in (game.held[handle], game.masked(own.origin(handle))):
                assert by_shares(game, log, seeds, card) == own.face(handle)
        control = opened(seeds | {honest: duel.seed(honest)}, targets)
        assert all(one and one == other for one, other in control)
        assert Counter(card for card, _ in control[: len(drawn)]) == Counter(duel.prover(honest).view().hand)
