"""Several seats in one program, with the real flow behind puppets and pages."""

from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from functools import partial

import pytest
import trio

from p2pspite.app.companions import Invited
from p2pspite.app.home import joining, resuming, setup
from p2pspite.app.run_context import AppState, UiOptions
from p2pspite.game.rules import Rules
from p2pspite.net.addresses import Address
from p2pspite.net.errors import TooFewSeats
from p2pspite.peer import start
from p2pspite.peer.dialling import Credentials
from p2pspite.peer.host import OpenTable
from p2pspite.peer.notices import CompanionsPlayOn
from p2pspite.peer.player import (
    AddPhone,
    Changed,
    Companions,
    Covered,
    Departed,
    Listening,
    Lobby,
    Over,
    Quit,
    Rematch,
    Resign,
    Seated,
    StandIn,
    StandIns,
    TakeOver,
    Turn,
    TurnAway,
)
from p2pspite.peer.runtime import Runtime
from p2pspite.store import matches
from p2pspite.store.folder import Folder
from p2pspite.store.settings import Display
from p2pspite.ui.web.live.interface import open_server
from scripts.lab.page_client import Client, key_in
from tests.players import PATIENCE, Puppet

TWO, THREE = Rules(payoff=5), Rules(players=3, payoff=5)


class Laptop:
    """It is its own interface, which gives each person at the screen a puppet."""

    def __init__(self, nursery, path, flow):
        self.app = AppState(Runtime(Folder(path)), lambda *_: UiOptions("screen", Display()), path.name)
        self.app.interface, self.app.open_server, self.app.bind, self.app.phone_port = self, open_server, "127.0.0.1", 0
        self.people, self.ended, self.scope = [Puppet() for _ in range(4)], trio.Event(), trio.CancelScope()
        self.owner, self._unseated = self.people[0], iter(self.people)
        nursery.start_soon(self._run, flow)

    @asynccontextmanager
    async def seat(self, bot_has_seat=False):
        yield next(self._unseated)

    async def _run(self, flow):
        with self.scope:
            await flow(self.app)
        self.ended.set()

    async def stop(self, command=None):
        self.owner.do(command) if command else self.scope.cancel()
        with trio.fail_after(PATIENCE):
            await self.ended.wait()

    async def link(self):
        while not (links := [one.links[0] for one in (await self.owner.next(Companions)).people if one.links]):
            pass
        return int(links[0].rpartition(":")[2].partition("/")[0]), key_in(links[0])

    def kept(self, pattern):
        return sorted(self.app.folder.path.glob(pattern))


@pytest.fixture
def laptop(nursery, tmp_path):
    return lambda name, flow, **given: Laptop(nursery, tmp_path / name, partial(flow, **given))


@pytest.fixture
async def phone():
    async with AsyncExitStack() as streams:

        async def call(port, key):
            client = await Client.calling(port, key)
            await streams.enter_async_context(client.stream)
            return client

        yield call


async def resume(app):
    await resuming.sit_again(app, start.resume_signer(app.runtime, None), None)


async def hosting(laptop, rules, *invited, computers=()):
    table = OpenTable("Ann", rules, None, computers)
    ann = laptop("Ann", setup.host_with, table=table, invited=invited, port=0, announce=False)
    return ann, [Address("127.0.0.1", (await ann.owner.next(Listening)).port)]


async def until(condition):
    with trio.fail_after(PATIENCE):
        while not condition():  # noqa: ASYNC110
            await trio.sleep(0.01)


def discard(turn):
    return turn.answer(turn.view.legal_moves()[-1])


def hands_shown(person):
    return [event.view.hand for event in person.events if isinstance(event, Changed | Turn) and event.view.hand]


async def test_at_a_shared_screen_no_hand_is_told_until_its_owner_takes_over_even_after_resume(laptop):
    for flow in (partial(setup.play_with, rules=TWO, levels=[""], invited=[Invited("person", "Bob")]), resume):
        ann = laptop("Ann", flow)
        while (first := (await ann.owner.next(Covered)).awaited) is None:
            pass
        assert not any(map(hands_shown, ann.people))
        ann.owner.do(TakeOver())
        ann.people[first].do(discard(turn := await ann.people[first].next(Turn)))
        await ann.owner.next(Covered, awaited=1 - first)
        assert not hands_shown(ann.people[1 - first]) and len(turn.view.hand) == 5
        assert not ann.people[first].all(Changed)[-1].view.hand
        await ann.stop(Quit())


async def test_one_rematch_is_for_everybody_at_the_screen(laptop):
    ann = laptop("Ann", setup.play_with, rules=TWO, levels=[""], invited=[Invited("person", "Bob")])
    await ann.owner.next(Seated)
    ann.owner.do(Resign())
    await ann.owner.next(Over, can_rematch=True)
    ann.owner.do(Rematch())
    assert (await ann.owner.next(Seated)).shared == ((0, 1),)
    await ann.stop(Quit())
    assert len(ann.kept("*.spite")) == 2


async def test_a_phone_in_the_lobby_holds_its_seat_until_it_has_a_name_or_is_turned_away(laptop, phone):
    ann, _ = await hosting(laptop, THREE)
    ann.owner.do(AddPhone(2))
    turned_away = await phone(*await ann.link())
    assert [bool(one) for one in ann.owner.all(Lobby)[-1].seats] == [True, False, True]
    ann.owner.do(TurnAway(2))
    await turned_away.view(lambda view: view["left"])
    ann.owner.do(AddPhone())
    bob = await phone(*await ann.link())
    name = (await bob.view())["sheet"]["name"]
    await bob.say(sheet=name, key="name", value="語" * 99, submit=True)
    name = (await bob.view(lambda view: view["sheet"]["alerts"] and view["sheet"]["name"] != name))["sheet"]["name"]
    await bob.say(sheet=name, key="name", value=" Bob ", submit=True)
    await until(lambda: [one and one.name for one in ann.owner.all(Lobby)[-1].seats] == ["Ann", "Bob", None])
    await ann.stop(Quit())
    assert not ann.kept("phones/*")


async def test_a_move_counts_only_for_the_turn_that_it_names_and_a_phone_returns_by_its_key(laptop, phone):
    ann = laptop("Ann", setup.play_with, rules=TWO, levels=[""], invited=[Invited("phone", "Bob")])
    port, key = await ann.link()
    bob = await phone(port, key)
    await until(lambda: ann.owner.all(Seated))
    ann.owner.do(StandIn(True))
    table = (await bob.view(lambda view: (view["table"] or {}).get("turn")))["table"]
    assert all(pile["cards"] == ["?"] * len(pile["cards"]) for place, pile in table["piles"].items() if "hand" in place)
    await bob.say(turn="another", **{"from": "slot-0", "to": "side-1-0"}, number=1)
    assert (await bob.view(lambda view: view["heard"] == 1))["table"]["turn"] == table["turn"]
    await until(lambda: ann.kept("phones/*"))
    await ann.stop()
    assert "paused" in str(await bob.view(lambda view: view["left"]))

    ann = laptop("Ann", resume)
    assert not (await ann.owner.next(Companions)).people[0].links and (await phone(port, key)).status == 403
    bob = await phone(port, bob.device_key)
    await bob.view(lambda view: (view["table"] or {}).get("turn") == table["turn"])
    await bob.say(turn=table["turn"], **{"from": "slot-0", "to": "side-1-0"})
    await ann.owner.next(Turn)
    await ann.stop(Quit())
    matches.to_abandon(ann.app.folder, None).abandon()
    assert not ann.kept("phones/*") and not ann.kept("**/*.seed")


async def test_a_party_that_does_not_fit_is_told_so_and_takes_no_seat(laptop, tmp_path):
    ann, addresses = await hosting(laptop, TWO)
    bob = laptop("Bob", lambda _app: until(lambda: True))
    with pytest.raises(TooFewSeats):
        await joining.enter(bob.app, addresses, Credentials("Bob"), False, [Invited("phone", "Cy")])
    assert ann.owner.all(Lobby)[-1].seats[1] is None
    await ann.stop(Quit())


@pytest.mark.slow
async def test_a_guests_companion_plays_on_when_the_guest_has_withdrawn_and_after_resume(laptop):
    ann, addresses = await hosting(laptop, replace(THREE, payoff=12))
    bob = laptop(
        "Bob",
        joining.enter,
        addresses=addresses,
        credentials=Credentials("Bob"),
        to_watch=False,
        invited=[Invited("person", "Cy")],
    )
    assert (await ann.owner.next(Seated)).names == ("Ann", "Bob", "Cy")
    await until(lambda: bob.people[1].all(Seated) and bob.owner.all(Seated))
    await bob.stop()
    bob = laptop("Bob", resume)
    assert [(await person.next(Seated)).seat for person in bob.people[:2]] == [1, 2]
    for command in (StandIn(True, 1), Resign()):
        bob.owner.do(command)
    ann.owner.do(StandIn(True))
    await bob.owner.next(Departed)
    await bob.owner.next(CompanionsPlayOn)
    await bob.stop()

    bob = laptop("Bob", resume)
    assert (await bob.people[1].next(Seated)).seat == 2
    ann.owner.do(Resign())
    while not ann.owner.all(Over):
        for person in bob.people[:2]:
            person.do(StandIn(True, 1))
        await trio.sleep(0.2)
    assert (await bob.people[1].next(Over)).outcome.winners == (2,)
    for person in bob.people[:2]:
        person.do(Quit())
    await bob.stop(Quit())
    await ann.stop(Quit())
    assert len(bob.kept("*.spite")) == 2 and not bob.kept("*.seed")


async def test_the_others_are_told_of_a_stand_in_which_gives_the_seat_back(laptop):
    ann, addresses = await hosting(laptop, Rules())
    bob = laptop("Bob", joining.enter, addresses=addresses, credentials=Credentials("Bob"), to_watch=False)
    await until(lambda: ann.owner.all(Turn) or bob.owner.all(Turn))
    if ann.owner.all(Turn):
        ann.owner.do(discard(await ann.owner.next(Turn)))
    await bob.owner.next(Turn)
    bob.owner.do(StandIn(True))
    await ann.owner.next(StandIns, seats=(1,))
    turn = await ann.owner.next(Turn)
    bob.owner.do(StandIn(False))
    await ann.owner.next(StandIns, seats=())
    assert len(bob.owner.all(Turn)) == 1
    ann.owner.do(discard(turn))
    turn = await bob.owner.next(Turn)
    for on in (True, False):  # before it has moved
        bob.owner.do(StandIn(on))
    assert await bob.owner.next(Turn) == turn
    await bob.stop(Quit())
    await ann.stop(Quit())
