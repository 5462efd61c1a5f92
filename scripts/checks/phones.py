"""Play on the live page in real browsers: by touch in Chromium, and briefly in Firefox and WebKit.

    python scripts/checks/phones.py [SCENE...]

It runs in a network namespace of its own, so that no browser can call home. PICTURES names a folder for screenshots.
"""

import base64
import io
import json
import os
import random
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

assert sys.platform == "linux"

import zxingcpp
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from PIL import Image

from p2pspite.ui.web.live.device import derive
from scripts.lab import other_browsers
from scripts.lab.browser import Tab, chromium
from scripts.lab.console import Console
from scripts.lab.machines import can_make_namespaces, lan
from scripts.lab.pages import HOSTILE_NAMES
from scripts.lab.phone import Driver, Phone, as_phone, play
from scripts.lab.pictures import svg_of
from scripts.lab.process import Peer, seeded_command
from scripts.lab.programs import Program
from scripts.lab.scenes import LIFETIME, perform, require
from scripts.lab.wiretap import Wiretap
from scripts.setup.environment import ROOT

CANNOT_RUN = 77
_INSIDE = "P2PSPITE_IN_NAMESPACE"
SHORT = ("--payoff", "5", "--bot", "easy")
HOST = ("host", "--bind", "127.0.0.1", "--port", "0", "--name", "Annegret", *SHORT)
SIZES = (360, 640), (640, 360), (820, 1180), (1366, 650)
# RFC 8439, sections 2.3.2, 2.5.2 and 2.8.2
SUNSCREEN = b"Ladies and Gentlemen of the class of '99: "
SUNSCREEN += b"If I could offer you only one tip for the future, sunscreen would be it."
VECTORS: dict[str, tuple[list[object], str]] = {
    "chacha20": (
        [bytes(range(32)), 1, bytes.fromhex("000000090000004a00000000"), bytes(16)],
        "10f1e7e4d13b5915500fdd1fa32071c4",
    ),
    "poly1305": (
        [
            bytes.fromhex("85d6be7857556d337f4452fe42d506a80103808afb0db2fd4abff6af4149f51b"),
            b"Cryptographic Forum Research Group",
        ],
        "a8061dc1305136c6c22b8baf0c0127a9",
    ),
    "seal": (
        [
            bytes(range(128, 160)),
            bytes.fromhex("070000004041424344454647"),
            SUNSCREEN,
            bytes.fromhex("50515253c0c1c2c3c4c5c6c7"),
        ],
        "1ae10b594f09e26a7e902ecbd0600691",
    ),
}


class Room:
    """Laptops, and a browser with a tab for each phone."""

    def __init__(self, folder: Path, stack: ExitStack, within: tuple[str, ...] = ()) -> None:
        self.folder, self.stack, self._seeds = folder, stack, iter(range(100))
        self.browser = stack.enter_context(chromium("chromium", within))
        self.tabs: list[Tab] = []

    def laptop(self, name: str, *arguments: str) -> Peer:
        command = seeded_command(f"{name} {next(self._seeds)}")
        return self.stack.enter_context(Peer(command, self.folder / name, *arguments, patience=LIFETIME))

    def phone(self, url: str, language: str = "en", dark: bool = False, moving: bool = False) -> Phone:
        self.tabs.append(as_phone(self.browser.another(), language, dark=dark, moving=moving))
        return Phone(self.tabs[-1], url)

    def report(self, name: str, *arguments: str) -> dict[str, list[dict[str, object]]]:
        settings = os.environ | {"P2PSPITE_HOME": str(self.folder / name)}
        command = [sys.executable, "-m", "p2pspite", *arguments, "--json"]
        return dict(json.loads(subprocess.run(command, capture_output=True, env=settings).stdout))

    def require_tidy(self, name: str, matches: int = 1, copies: int = 1) -> None:
        """A guest's laptop keeps a copy of the record for each of its seats."""
        verdicts = [one["verdict"] for one in self.report(name, "verify", str(self.folder / name))["records"]]
        listed, left = self.report(name, "history")["matches"], [*self.folder.glob(f"{name}/phones/*")]
        require(
            verdicts == ["fair"] * matches * copies and len(listed) == matches and not left,
            "each match is fair, and listed once",
            verdicts,
        )


def tab_of(phone: Phone) -> Tab:
    assert isinstance(phone.driver, Tab)
    return phone.driver


def picture(phone: Phone, name: str) -> None:
    if folder := os.environ.get("PICTURES"):
        tab_of(phone).photograph(Path(folder, f"{name}.png"))


def left_running(peer: Peer) -> threading.Thread:
    """It would stop once nobody read its events."""
    (reader := threading.Thread(target=peer.finish, daemon=True)).start()
    return reader


def to_a_turn(phones: list[Phone], after: int) -> dict[str, Any]:
    """Play until the first is to move, after so many moves of its own."""
    play(phones, until=lambda: phones[0].moves >= after and phones[0].state["movable"])
    return phones[0].state


def two_seats(room: Room) -> None:
    laptop = room.laptop("laptop", *HOST, "--phone", "Bartholomew", "--match-to", "4", "--payoff", "8")
    url, reader = laptop.next("phone")["url"], left_running(laptop)
    wifi = room.stack.enter_context(Wiretap(port := urlsplit(url).port or 0))
    phone = room.phone(url.replace(f":{port}", f":{wifi.port}"))
    before = to_a_turn([phone], 3)
    phone.driver.run("window.isOld = true")
    tab_of(phone).call("Page.reload")
    phone.until(lambda now: now["movable"] and not phone.driver.run("window.isOld"), "the table after a reload")
    require(phone.state == before, "it comes back to the same move after a reload", [before, phone.state])

    before, connections = to_a_turn([phone], 6), len(wifi.up)
    wifi.lose_all()
    phone.until(lambda now: b"/events" in b"".join(wifi.up[connections:]) and not now["trouble"], "a new connection")
    phone.sees("Your turn")
    require(phone.state == before, "and after losing the Wi-Fi", [before, phone.state])

    before = to_a_turn([phone], 9)
    laptop.kill()
    reader.join()
    phone.until(lambda now: now["trouble"] == "lost", "word of the loss")
    picture(phone, "lost")
    reader = left_running(laptop := room.laptop("laptop", "resume", "--bot", "easy"))
    phone.until(lambda now: now["movable"] and not now["trouble"], "the same move")
    require(sorted(phone.state["cards"].values()) == sorted(before["cards"].values()), "and after the laptop's resume")

    posts = re.findall(rb"POST /say/.*?(?=POST /say/|GET /|\Z)", b"".join(wifi.up[-3:]), re.DOTALL)
    answers = {send_raw(port, post)[:12] for post in posts}
    require(posts and answers <= {b"HTTP/1.1 409", b"HTTP/1.1 410"}, "requests that are replayed are refused", answers)

    play([phone], until=lambda: "The table is closed" in phone.text)
    reader.join()
    require(
        laptop.process.returncode == 0 and "The game was fair" in phone.text, "it ends with the verdict", phone.text
    )
    room.require_tidy("laptop")

    wire = [*wifi.up, *(one for one in wifi.down if b"text/event-stream" in one)]
    events = [base64.urlsafe_b64decode(data + b"==") for one in wire for data in re.findall(rb"data: ([\w-]+)\n", one)]
    heard = b"".join([*(one for one in wifi.up), *events])
    secrets = [b"Annegret", b"Bartholomew", b'cards"', b"payoff-", b"slot-", b"hearts", url.partition("#")[2].encode()]
    require(len(events) > 50 and not any(one in heard for one in secrets), "a recording holds no card, name or key")
    require(not any(name in b"".join(wifi.down) for name in secrets[:2]), "nor does the page itself")


def send_raw(port: int, request: bytes) -> bytes:
    with socket.create_connection(("127.0.0.1", port), 10) as connection:
        connection.sendall(request)
        return connection.recv(100)


def four_seats(room: Room) -> None:
    """Two laptops with a phone each, as partners, on the widest table."""
    host = room.laptop("host", *HOST, "--phone", "Bob", "--partners", "--centre-stacks", "5", "--payoff", "12")
    address, url = f"127.0.0.1:{host.next('listening')['port']}", host.next("phone")["url"]
    guest = room.laptop(
        "guest", "join", address, "--bind", "127.0.0.1", "--name", "Cy", "--phone", "دارا", "--bot", "easy"
    )
    phones = [room.phone(guest.next("phone")["url"], "fa-IR,fa", dark=True), room.phone(url, "de-DE,de", moving=True)]
    require(host.next("seated")["shared"] == [[0, 1], [2, 3]], "everybody is told whose laptop holds which hands")
    readers = [left_running(host), left_running(guest)]
    to_a_turn(phones, 14)
    spoken = [phone.driver.run("[document.documentElement.lang, document.dir]") for phone in phones]
    require(spoken == [["fa", "rtl"], ["de", "ltr"]] and "Ablage" in phones[1].labels, "each has its language", spoken)
    for phone, language in zip(phones, ("fa", "de"), strict=True):
        for text in ("usual", "large"):
            for size in SIZES:
                tab_of(phone).look_like(*size, dark=language == "fa")
                picture(phone, f"four-{language}-{text}-{size[0]}")
                require(not phone.misfits, f"the table fits {size} in {language}, with {text} text", phone.misfits)
            tab_of(phone).look_like(*SIZES[0])
            looks = phone.driver.run("document.documentElement.className")
            phone.press("menu", "large")
            phone.until(lambda _: phone.driver.run("document.documentElement.className") != looks, "the other text")
            picture(phone, f"menu-{language}-{text}")
            phone.press("close")
            phone.until(lambda now: not now["sheet"], "the table")

    guest.kill()
    readers[1].join()
    phones[0].until(lambda now: now["trouble"] == "lost", "word of the loss")
    readers[1] = left_running(guest := room.laptop("guest", "resume", "--bot", "easy"))
    tab_of(phones[1]).call("Page.reload")
    play(phones, until=lambda: not any(reader.is_alive() for reader in readers))
    for reader in readers:
        reader.join()
    require([host.process.returncode, guest.process.returncode] == [0, 0], "it ends", [host.errors, guest.errors])
    room.require_tidy("host")
    room.require_tidy("guest", copies=2)


def keys_and_text(room: Room) -> None:
    name, line = HOSTILE_NAMES[0], HOSTILE_NAMES[1]
    laptop = room.laptop("laptop", "play", "--bind", "127.0.0.1", "--name", name, "--phone", "Bob", "--players", "3")
    url = laptop.next("phone")["url"]
    phone = room.phone(url)
    phone.until(lambda now: now["cards"], "the table")
    strangers = {"used": url, "wrong": url[:-5] + "AAAAA", "missing": url.partition("#")[0]}
    for kind, address in strangers.items():
        stranger = room.phone(address)
        state = stranger.until(lambda now: now["trouble"] in ("refused", "missing"), "a refusal")
        picture(stranger, kind)
        require(
            "laptop" in stranger.text and not state["cards"] and "Bob" not in stranger.text,
            f"a {kind} key says what to do",
        )

    phone.press("menu", "stand-in", "yes")
    require(laptop.next("stand-ins")["seats"] == [1], "the others are told of a stand-in")
    phone.until(lambda now: "back" in now["keys"] and now["cards"]["slot-0"] in ([], ["?"]), "the hand being covered")
    phone.press("back")
    phone.until(lambda now: "back" not in now["keys"], "the seat")
    phone.press("chat")
    phone.fill("say", line)
    phone.sees(line[:40])
    assert laptop.all("turn") or laptop.next("turn")  # only then is a line read
    require(
        phone.driver.run("window.hit") is None and not phone.driver.run("document.images.length"), "text stays text"
    )

    laptop.send("link 1")
    heir = room.phone(laptop.next("phone")["url"])
    heir.until(lambda now: now["cards"], "the table")
    state = phone.until(lambda now: now["trouble"] == "refused", "being cut off")
    require(not state["cards"], "a new link cuts the old phone off")


@contextmanager
def in_own_browser(room: Room, *arguments: str) -> Iterator[Phone]:
    settings = os.environ | {"P2PSPITE_HOME": str(room.folder / "own")}
    command = [*seeded_command("own"), *arguments, "--ui", "web"]
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, env=settings
    ) as program:
        try:
            assert program.stdout
            yield room.phone(next(line.strip() for line in program.stdout if "http" in line))
            require(program.wait(30) == 0, "the program ends when it is quit")
        finally:
            program.kill()


def the_whole_game(room: Room) -> None:
    """Home, the lesson by keyboard, two people at one screen, and all that follows a match."""
    with in_own_browser(room) as ann:
        ann.fill("name", "Ann")
        ann.until(lambda now: "learn" in now["keys"], "the menu")
        picture(ann, "home")
        ann.press("learn")
        while not ann.until(lambda now: "easy" in now["keys"] or now["movable"], "a turn")["sheet"]:
            if not ann.moves:
                picture(ann, "lesson")
            ann.moves, before = ann.moves + 1, ann.state["cards"]
            for _step in ("letter", "digit"):
                tab_of(ann).press(ann.driver.run("document.querySelector('.pointed .key').textContent"))
            ann.until(lambda now: now["cards"] != before, "the move")
        require(ann.moves == 14, "the lesson can be played by keys alone", ann.moves)

        ann.press("setup")
        ann.choose("seat 1", "at this screen")
        ann.fill("name 1", "Bob")
        picture(ann, "setup")
        ann.press("house")
        ann.choose("payoff", "5")
        ann.press("done", "start")
        state = ann.until(lambda now: "take-over" in now["keys"], "the first hand-over")
        picture(ann, "covered")
        hand = {card for place, cards in state["cards"].items() if place.startswith(("slot", "hand")) for card in cards}
        require(hand == {"?"}, "a hand is covered until its owner takes over", hand)
        ann.press("take-over", "hint")
        ann.sees("Hint:")
        picture(ann, "hint")
        play([ann])
        picture(ann, "result")
        for way, words in {"review": "in an average turn", "details": "Fair:"}.items():
            ann.press(way)
            ann.sees(words)
            picture(ann, way)
            ann.press("close")
        ann.press("review", "0")
        ann.until(lambda _: ann.driver.run("document.querySelectorAll('[data-ends]').length"), "a better play")
        require("chance fell" in ann.text and not ann.misfits, "a mistake is shown on the table", ann.misfits)
        ann.press("menu", "leave", "back")
        ann.press("replay", "next-turn", "next-turn", "next")
        picture(ann, "replay")
        ann.press("menu", "leave", "rematch", "take-over", "menu", "resign")
        picture(ann, "resign")
        ann.press("yes", "leave", "yes", "past")
        ann.until(lambda now: len([key for key in now["keys"] if key.endswith(".spite")]) == 2, "two past matches")
        picture(ann, "past")
        ann.press("close", "quit")
    room.require_tidy("own", matches=2)


def the_cipher(room: Room) -> None:
    laptop = room.laptop("laptop", "play", "--bind", "127.0.0.1", "--phone", "Bob")
    tab = tab_of(room.phone(laptop.next("phone")["url"]))

    def call(name: str, *arguments: object) -> bytes | None:
        listed = ", ".join(f"Uint8Array.from({list(one)})" if isinstance(one, bytes) else str(one) for one in arguments)
        given = tab.run(f"import('/live/seal.js').then((it) => it.{name}({listed})).then((out) => out && [...out])")
        return None if given is None else bytes(given)

    for name, (arguments, last_bytes) in VECTORS.items():
        require((call(name, *arguments) or b"")[-16:].hex() == last_bytes, f"{name} gives the RFC's vector")
    chance = random.Random(8439)
    for length in [*range(70), 127, 128, 129, 1000, 20_000]:
        key, nonce, extra = chance.randbytes(32), chance.randbytes(12), chance.randbytes(chance.randrange(40))
        plain = chance.choice([chance.randbytes(length), b"\xff" * length])
        sealed = ChaCha20Poly1305(key).encrypt(nonce, plain, extra)
        changed = bytearray(sealed)
        changed[chance.randrange(len(sealed))] ^= 1 << chance.randrange(8)
        opened = [call("unseal", key, nonce, bytes(one), extra) for one in (sealed, changed, sealed[:-1])]
        assert call("seal", key, nonce, plain, extra) == sealed and opened == [plain, None, None], length
        assert call("derive", key[:16], nonce, b"up") == derive(key[:16], nonce, b"up")
    require(True, "it agrees with `cryptography` at every length, and opens nothing that is changed")


def across_the_room(room: Room) -> None:
    """The phone is on another machine, and has only a picture of the laptop's screen."""
    with lan(Program(Path(), Path())) as (laptop, pocket), ExitStack() as stack:
        own = "import fcntl, termios; fcntl.ioctl(0, termios.TIOCSCTTY, 0)"
        command = ["ip", "netns", "exec", laptop.name, *seeded_command("far", own)]
        screen = stack.enter_context(
            Console(room.folder, "host", "--name", "Ann", *SHORT, "--pace", "0", command=command)
        )
        screen.wait_for("Seat 1")
        screen.send("1p0")
        screen.wait_for("camera")
        far = Room(room.folder, stack, ("ip", "netns", "exec", pocket.name))
        far.browser.look_like(760, 600)
        far.browser.open(f"data:image/svg+xml,{quote(svg_of(screen.screen))}")
        shot = base64.b64decode(far.browser.call("Page.captureScreenshot")["data"])
        if folder := os.environ.get("PICTURES"):
            Path(folder, "code.png").write_bytes(shot)
        [code] = zxingcpp.read_barcodes(Image.open(io.BytesIO(shot)))
        require(
            code.text.startswith("http://10.77.0.1:") and code.text in screen.text, "the code is read from a picture"
        )
        phone = far.phone(code.text)
        require(
            phone.driver.run("[isSecureContext, Boolean(crypto.subtle)]") == [False, False], "it is no secure context"
        )
        phone.until(lambda now: "name" in now["keys"], "the question")
        picture(phone, "name")
        phone.fill("name", "Bob")

        def keep_reading() -> None:
            screen.wait_for("Game over")

        (reader := threading.Thread(target=keep_reading, daemon=True)).start()
        play([phone])
        reader.join()
        require("The game was fair" in phone.text and "Bob" in screen.text, "a whole game is played", screen.text)
        phone.press("share")
        phone.sees("Save the page")


def in_another_browser(opened: Callable[[], AbstractContextManager[Driver]], room: Room) -> None:
    laptop = room.laptop("laptop", "play", "--bind", "127.0.0.1", "--phone", "Bob", *SHORT)
    url, reader = laptop.next("phone")["url"], left_running(laptop)
    with opened() as driver:
        to_a_turn([phone := Phone(driver, url)], 3)
        require(not phone.misfits, "the table fits", phone.misfits)
        play([phone], until=lambda: not reader.is_alive())
        phone.sees("The game was fair")
    room.require_tidy("laptop")


def main() -> None:
    if not (shutil.which("chromium") and can_make_namespaces()):
        print("SKIPPED: the live page was not tried. That needs Chromium, and the right to make network namespaces.")
        sys.exit(CANNOT_RUN)
    if not os.environ.get(_INSIDE):
        os.execvpe("unshare", ["unshare", "--net", sys.executable, *sys.argv], os.environ | {_INSIDE: "1"})
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER", "LANGUAGE", "P2PSPITE_PASSWORD"):
        os.environ.pop(name, None)
    os.chdir(ROOT)
    stories = four_seats, two_seats, the_whole_game, across_the_room, keys_and_text, the_cipher
    scenes: dict[str, Callable[[Room], None]] = {story.__name__: story for story in stories}
    others = {"firefox-esr": other_browsers.firefox, "WebKitWebDriver": other_browsers.webkit}
    for program, opened in others.items():
        if shutil.which(program):
            scenes[opened.__name__] = partial(in_another_browser, partial(opened, program))

    def in_a_room(title: str) -> None:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, ExitStack() as stack:
            scenes[title](room := Room(Path(folder), stack))
            thrown = [one for tab in room.tabs for one in tab.heard("Runtime.exceptionThrown")]
            require(not thrown, "no script has failed", thrown)

    perform({title: partial(in_a_room, title) for title in scenes}, at_once=2)
    if missing := [program for program in others if not shutil.which(program)]:
        print(f"SKIPPED: the live page was not tried with {' or '.join(missing)}, which is not installed.")
        sys.exit(CANNOT_RUN)


if __name__ == "__main__":
    main()
