import random
from contextlib import AsyncExitStack
from types import SimpleNamespace

import pytest
import trio
import trio.testing

from p2pspite.app.forms import Action, Form, Text
from p2pspite.text.language import _
from p2pspite.ui.web import read
from p2pspite.ui.web.live import server as servers
from p2pspite.ui.web.live.interface import open_server
from scripts.lab.page_client import Client, answer_to, key_in, raw


@pytest.fixture
async def door():
    """A server with one link, behind which a form is asked again and again."""

    async def ask():
        while True:
            rows = [Action("go", "Go"), Text("name", "Name", "", "", typed.append)]
            answers.append(await browser.ask(lambda rows=rows: Form(_("Settings"), rows)))

    async def call(key=None, **more):
        client = await Client.calling(server.port, key or first_key, **more)
        await streams.enter_async_context(client.stream)
        return client

    async with AsyncExitStack() as streams, open_server("127.0.0.1", 0, lambda: None) as server:
        browser, answers, typed = server.browser(None), [], []
        first_key = key_in(browser.link("127.0.0.1"))
        async with trio.open_nursery() as nursery:
            nursery.start_soon(ask)
            yield SimpleNamespace(port=server.port, browser=browser, answers=answers, typed=typed, call=call)
            nursery.cancel_scope.cancel()


async def press(client):
    name = (await client.view())["sheet"]["name"]
    await client.say(sheet=name, key="go")
    await client.view(lambda view: view["sheet"]["name"] != name)


async def test_a_link_works_once_and_the_key_that_it_agrees_from_then_on(door):
    first = await door.call()
    assert (first.status, (await door.call()).status, (await door.call(bytes(16))).status) == (204, 403, 403)
    await press(await door.call(first.device_key))
    assert door.answers == ["go"] and door.browser.pairing.key == first.device_key


async def test_a_new_link_cuts_the_old_device_off(door):
    old = await door.call()
    door.browser.renew()
    assert await old.view(lambda _: False) is None and (await door.call(old.device_key)).status == 403
    await press(await door.call(key_in(door.browser.link("127.0.0.1"))))


async def test_a_message_that_is_replayed_reordered_or_changed_is_refused_and_the_next_still_opens(door):
    client = await door.call()
    name = (await client.view())["sheet"]["name"]
    first, second = (
        client.sealed(f'{{"sheet": "{name}", "key": "name", "value": "{text}"}}'.encode()) for text in "ab"
    )
    sent = [client.hello, second, first[:-1] + bytes([first[-1] ^ 1]), first, first, second]
    assert [await client.post(body) for body in sent] == [409, 409, 409, 204, 409, 204]
    assert door.typed == ["a", "b"]
    other = await door.call(client.device_key)
    assert await other.post(first) == 409


@pytest.mark.parametrize(
    ("facts", "status"),
    [
        ({"host": "evil.example"}, 421),
        ({"host": "[]"}, 400),
        ({"origin": "http://127.0.0.1:1"}, 400),
        ({"method": "POST", "origin": None}, 400),
        ({"method": "PUT"}, 405),
        ({"path": "/../__init__.py"}, 404),
        ({"path": "/live/server.py"}, 404),
        ({"method": "POST", "path": "/say/x"}, 410),
        ({"method": "POST", "content-length": servers.LONGEST_BODY + 1}, 413),
        ({"method": "POST", "content-length": None, "transfer-encoding": "chunked"}, 413),
    ],
    ids=str,
)
async def test_what_no_page_of_ours_would_send_is_refused(door, facts, status):
    assert (await answer_to(door.port, raw(door.port, **facts)))[0] == status


async def test_the_page_loads_only_its_own_files_and_is_small(door):
    for path in ("", *servers.FILES):
        status, head = await answer_to(door.port, raw(door.port, path=f"/{path}", origin=None))
        assert status == 200 and "default-src 'none'" in head
    assert sum(len(read(name).encode()) for name in (*servers.FILES, "live/live.html", "shapes.svg")) < 200_000


async def test_a_flood_and_idle_connections_are_refused_while_the_seat_plays_on(door, monkeypatch):
    monkeypatch.setattr(servers, "PER_SECOND", 0)  # or a slow machine's flood would be none
    client, statuses = await door.call(), []

    async def flood():
        for _request in range(5):
            statuses.append((await answer_to(door.port, raw(door.port, "POST", "/say/x")))[0])

    async with AsyncExitStack() as idle:
        oldest = await idle.enter_async_context(await trio.open_tcp_stream("127.0.0.1", door.port))
        for _connection in range(2 * servers.MOST_CONNECTIONS):
            await idle.enter_async_context(await trio.open_tcp_stream("127.0.0.1", door.port))
        assert await oldest.receive_some() == b""
        async with trio.open_nursery() as nursery:
            for _caller in range(servers.BURST // 4):
                nursery.start_soon(flood)
            await press(client)
    assert set(statuses) == {410, 429} and door.answers == ["go"]


async def test_no_bytes_and_no_message_end_the_server(door):
    chance, client = random.Random(0), await door.call()
    upgrade = raw(
        door.port,
        connection="Upgrade",
        upgrade="websocket",
        **{"sec-websocket-key": "eA==", "sec-websocket-version": 13},
    )
    for request in [b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + chance.randbytes(99), chance.randbytes(999), upgrade]:
        async with await trio.open_tcp_stream("127.0.0.1", door.port) as stream:
            await stream.send_all(request)
    name = (await client.view())["sheet"]["name"]
    for message in (
        b"[" * 9000,
        b"\xff",
        b"null",
        b'{"sheet": []}',
        b'{"number": 1e999}',
        b'{"number": 1%s}' % (b"0" * 9000),
    ):
        assert await client.post(client.sealed(message)) == 204
    await client.say(sheet=name, key=[], value={})
    await client.say(sheet=name, key="name", value="\ud800\x1b[2J")
    await client.say(sheet=name, key="go")
    await client.view(lambda view: view["sheet"]["name"] != name)
    assert door.typed == ["\ufffd\ufffd[2J"]


async def test_an_answer_to_a_sheet_that_has_gone_is_dropped(door):
    await press(client := await door.call())
    await client.say(sheet="form 0", key="go", number=7)
    await client.view(lambda view: view["heard"] == 7)
    assert door.answers == ["go"]


@pytest.mark.parametrize(("asked", "title"), [("fr, de-CH;q=0.8, en;q=0.5", "Einstellungen"), ("xx", "Settings")])
async def test_a_phone_is_spoken_to_in_its_browsers_language_and_at_one_length(door, asked, title):
    client = await door.call(language=asked)
    assert (await client.view())["sheet"]["title"] == title and len(client.last) == 2**14


async def test_a_page_that_has_stopped_reading_does_not_keep_the_program_from_ending():
    async with open_server("127.0.0.1", 0, lambda: None) as server:
        browser = server.browser(None)
        client = await Client.calling(server.port, key_in(browser.link("127.0.0.1")))
        browser.show("x" * 2**24)
        await trio.testing.wait_all_tasks_blocked(0.05)
    await client.stream.aclose()
    assert client.status == 204 and not browser.is_connected
