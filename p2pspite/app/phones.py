"""The phones of one sitting: the server that they call, each one's link, and what is kept of it for `resume`."""

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AbstractContextManager, asynccontextmanager, suppress
from functools import partial
from typing import Protocol

import trio

from p2pspite.net import DEFAULT_PORT
from p2pspite.net.addresses import own_addresses
from p2pspite.store import phones
from p2pspite.store.errors import StoreError
from p2pspite.store.folder import Folder
from p2pspite.store.phones import Pairing, StoredPhone
from p2pspite.store.seed_file import Companion
from p2pspite.store.settings import Display
from p2pspite.tasks import Wakeup, beside
from p2pspite.text.language import _
from p2pspite.text.names import fit_name, name_problem
from p2pspite.text.play import after_withdrawing

from .forms import Form, Interface, Text
from .guidance import standing
from .match_model import FIREWALL_SECONDS, Model

PHONE_PORT = DEFAULT_PORT + 1
_ADDRESSES = 4


class Browser(Interface, Protocol):
    """The interface of whoever holds one link."""

    @property
    def pairing(self) -> Pairing: ...

    @property
    def is_connected(self) -> bool: ...

    def link(self, address: str) -> str: ...

    def renew(self) -> None:
        """Make a new link, and cut off whoever used the last."""

    def speaking(self) -> AbstractContextManager[None]: ...

    def take_leave(self, words: Callable[[], list[str]]) -> None:
        """What stays on the page."""


class PageServer(Protocol):
    port: int

    def browser(self, pairing: Pairing | None) -> Browser: ...


# Listens at an address, on this port if it is free. It calls back when anything about a browser changes.
OpenServer = Callable[[str, int, Callable[[], None]], AbstractAsyncContextManager[PageServer]]


class Phone:
    def __init__(self, browser: Browser, bind: str) -> None:
        self.browser, self._bind = browser, bind
        self.model = Model()

    @property
    def links(self) -> tuple[str, ...]:
        addresses = () if self.browser.pairing.is_claimed else own_addresses(self._bind)[:_ADDRESSES]
        return tuple(self.browser.link(own.ip) for own in addresses)

    async def ask_name(self) -> str:
        typed = [""]

        def form() -> Form:
            about, set_ = _("What the others at the table see."), partial(typed.__setitem__, 0)
            row = Text("name", _("Your name"), about, typed[0], set_, submits=True)
            title = _("Welcome! What shall the others call you?")
            return Form(title, [row], problem=name_problem(typed[0]), logo=True, is_first=True)

        while not (await self.browser.ask(form, "name") and (name := fit_name(typed[0]))):
            pass
        return name

    def last_words(self) -> list[str]:
        if self.model.departed:
            return [after_withdrawing(is_host=False)]
        if self.model.in_match:
            return [_("The match is paused. Keep this page: it comes back by itself when the match is resumed.")]
        ending = [one.text for one in standing(self.model, self.model.result)] if self.model.result else []
        return [*ending, _("The table is closed. To play again, ask for a new code.")]


class Phones:
    """Nothing is imported or listens until the first is asked for."""

    def __init__(
        self, open_server: OpenServer, folder: Folder, bind: str, port: int, pace: float, nursery: trio.Nursery
    ) -> None:
        self._open_server, self._folder, self._nursery = open_server, folder, nursery
        self._bind, self._port, self._pace = bind, port, pace
        self._server: PageServer | None = None
        self._starting, self._late = trio.Lock(), set[Phone]()
        self.changed = Wakeup()

    @property
    def unreached_port(self) -> int | None:
        return self._server.port if self._late and self._server else None

    @asynccontextmanager
    async def open(self, companion: Companion) -> AsyncIterator[Phone]:
        """The block speaks the phone's language."""
        stored = phones.load(self._folder, companion)
        async with self._starting:
            if not self._server:
                if stored:
                    self._bind, self._port = self._bind or stored.bind, stored.port
                self._server = await self._nursery.start(self._serve)
        assert self._server
        is_findable = stored and (stored.bind, stored.port) == (self._bind, self._server.port)
        phone = Phone(self._server.browser(stored.pairing if stored and is_findable else None), self._bind)
        phone.browser.restyle(Display(), self._pace)
        try:
            async with beside(partial(self._keep, companion, phone, stored), partial(self._expect, phone)):
                with phone.browser.speaking():
                    yield phone
        finally:
            phone.browser.take_leave(phone.last_words)
            if phone.model.departed or (phone.model.seated and not phone.model.in_match):
                with suppress(StoreError):
                    phones.forget(self._folder, companion)

    async def _keep(self, companion: Companion, phone: Phone, stored: StoredPhone | None) -> None:
        """From when there is a match to resume. If that fails, the phone will need a new link, and no more."""
        assert self._server
        while True:
            since, now = self.changed.count, StoredPhone(phone.browser.pairing, self._bind, self._server.port)
            if now != stored and (stored or phone.model.seated):
                with suppress(StoreError):
                    await trio.to_thread.run_sync(phones.save, self._folder, companion, stored := now)
            await self.changed.since(since)

    async def _expect(self, phone: Phone) -> None:
        """At first, and after each new link."""
        while True:
            try:
                with trio.move_on_after(FIREWALL_SECONDS):
                    await self.changed.until(lambda: phone.browser.is_connected)
                self._late |= set() if phone.browser.is_connected else {phone}
                self.changed.give()
                await self.changed.until(lambda: phone.browser.is_connected)
            finally:
                self._late.discard(phone)
                self.changed.give()
            await self.changed.until(lambda: not (phone.browser.pairing.is_claimed or phone.browser.is_connected))

    async def _serve(self, task_status: trio.TaskStatus[PageServer]) -> None:
        async with self._open_server(self._bind, self._port, self.changed.give) as server:
            task_status.started(server)
            await trio.sleep_forever()
