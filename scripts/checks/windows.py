"""Run p2pspite's Windows code under Wine: the tests that matter for the platform, and games against Linux peers.

    windows.py [SCENE...]          every scene, or those named
    windows.py pytest ARGUMENTS    any other tests
    windows.py install             only the downloads

All runs in a network namespace of its own. Where Wine cannot run, it says what is missing and exits 77.
"""

import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import chdir
from functools import partial
from pathlib import Path

assert sys.platform != "win32"  # there, run scripts/test

from scripts.lab import wine
from scripts.lab.console import Console
from scripts.lab.process import PATIENCE, Peer, finish, seeded_command
from scripts.lab.relays import real_relay
from scripts.lab.scenes import LIFETIME, perform, require
from scripts.lab.trial import require_a_phones_move
from scripts.setup.environment import ROOT

CANNOT_RUN = 77
# What touches files, locks, paths, sockets, streams or encodings, and the released vectors and data folders.
TESTS = [
    "tests/store",
    "tests/net",
    "tests/cli/test_boundary.py",
    "tests/cli/test_options.py",
    "tests/cli/test_share.py",
    "tests/cli/test_streams.py",
    "tests/scripts/test_vectors.py",
    "tests/ui/test_console_pipe.py",
    "tests/ui/test_console.py",
    "tests/ui/plain/test_interface.py",
    "tests/ui/plain/test_listening.py",
    "tests/ui/screen/test_page.py",
]
# Each starts several programs, which is slow under Wine, and `linux_hosts` resumes a game already.
LEFT_OUT = [
    "tests/store/test_format_2.py::test_a_host_resumes_with_its_computers",
    "tests/store/test_format_2.py::test_a_withdrawal_that_was_cut_off",
    "tests/store/test_format_2.py::test_three_people_resume",
    "tests/store/test_format_3.py::test_a_hosted_match_resumes",
    "tests/store/test_format_3.py::test_a_relayed_match_resumes",  # and the relay is not installed there
]
HOST = ("host", "--bind", "127.0.0.1", "--port", "0", "--no-announce", "--payoff", "5")
BOT = ("--bot", "normal")
NAMES = ["آرش", "Zoë"]  # the code page here has only the second
PASSWORD = "plüm%OS%*"  # which click would expand on Windows

_INSIDE = "P2PSPITE_IN_WINE_NAMESPACE"
_OWN_THE_TERMINAL = """
import fcntl, os, sys, termios
fcntl.ioctl(0, termios.TIOCSCTTY, 0)
os.execv(sys.argv[1], sys.argv[1:])
"""
# Wine's console takes escape sequences for text, and breaks them up, so the screen is read before it gets there.
# It would also turn a terminal's answer into keys, so the one question that `Console` answers is kept from it.
_KEEP_A_COPY = r"""
from urwid.display.raw import Screen
copy, write = open("drawn", "wb", buffering=0), Screen.write
def write_both(screen, text):
    write(screen, str.replace(text, "\x1b[?2026$p", ""))
    copy.write(text.encode())
Screen.write = write_both
"""


def on_windows(seed: str, prelude: str = "") -> list[str]:
    return [*wine.PYTHON, *seeded_command(seed, prelude)[1:]]


def pytest(arguments: Sequence[str], seconds: int) -> bool:
    """Whether they pass. Through a pipe, since Python under Wine does not start with a Unix file as its output."""

    def give_up() -> None:
        print(f"The tests have not ended in {seconds} s.", flush=True)
        wine.stop()

    command = [*wine.PYTHON, "-m", "pytest", "-q", "-p", "no:cacheprovider", *arguments]
    watchdog, pipe = threading.Timer(seconds, give_up), subprocess.PIPE
    watchdog.daemon = True
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=pipe, stderr=subprocess.STDOUT) as run:
        assert run.stdout
        watchdog.start()
        for line in run.stdout:
            print(line.decode(errors="replace").rstrip(), flush=True)
    is_in_time = watchdog.is_alive()
    watchdog.cancel()
    return is_in_time and run.returncode == 0


def tests() -> None:
    require(pytest([*TESTS, *(f"--deselect={test}" for test in LEFT_OUT)], LIFETIME), "the platform's tests pass")


def windows_hosts(place: Path) -> None:
    table, both = ("--players", "3", "--computer", "expert", "--name", NAMES[0]), ("--password", PASSWORD, *BOT)
    with (
        Peer(on_windows("host"), place / "windows", *HOST, *table, *both) as host,
        Peer(seeded_command("guest"), place / "linux", *joining(host), *both) as guest,
    ):
        require(finish(host, guest) == [0, 0], "a game with `expert` in a third seat ends", [host.errors, guest.errors])
    both_verify(place, host, guest)


def linux_hosts(place: Path) -> None:
    with Peer(seeded_command("host"), place / "linux", *HOST, *BOT, "--name", NAMES[0]) as host:
        with Peer(on_windows("guest"), place / "windows", *joining(host)) as killed:
            killed.send(killed.next("turn")["legal"][-1])
            killed.next("turn")
            killed.kill()
        with Peer(on_windows("again"), place / "windows", "resume", *BOT) as guest:
            codes = finish(host, guest)
    require(codes == [0, 0], "the guest moves, is killed, resumes and finishes", [host.errors, guest.errors])
    require(killed.moves and host.moves[: len(killed.moves)] == killed.moves, "it is the same game")
    both_verify(place, host, guest)


def a_code_and_a_phone(place: Path) -> None:
    """Windows is at both ends of the relay, and the guest runs the phone's seat. The game is not played out."""
    with real_relay("127.0.0.1", 0) as (_, port):
        both = "--relay", f"127.0.0.1:{port}", *BOT
        table, phone = ("--players", "3", "--payoff", "20"), ("--phone", NAMES[0], "--bind", "127.0.0.1")
        with (
            Peer(on_windows("host"), place / "host", *HOST, "--internet", *table, *both) as host,
            Peer(on_windows("guest"), place / "guest", "join", host.next("invitation")["code"], *phone, *both) as guest,
        ):
            names = host.next("seated")["names"]
            require(NAMES[0] in names, "a guest and its phone sit down by a code", names)
            require_a_phones_move(guest, seat := names.index(NAMES[0]))
            while (move := host.next("move"))["seat"] != seat:
                pass
            require(move == guest.events[-1], "the phone gets its page, and its move reaches the host", move)


def joining(host: Peer) -> tuple[str, ...]:
    return "join", f"127.0.0.1:{host.next('listening')['port']}", "--name", NAMES[1]


def both_verify(place: Path, *peers: Peer) -> None:
    is_fair = all(peer.all("seated")[0]["names"][:2] == NAMES and peer.all("over")[-1]["fair"] for peer in peers)
    [ours], [theirs] = (list((place / side).glob("*.spite")) for side in ("windows", "linux"))
    require(is_fair and ours.read_bytes() == theirs.read_bytes(), "both call it fair, and have the same record")
    for system, python, record in (("Windows", wine.PYTHON, theirs), ("Linux", [sys.executable], ours)):
        settings = os.environ | {"P2PSPITE_HOME": str(place / f"verifying on {system}")}
        verify = [*python, "-m", "p2pspite", "verify", str(record), "--language", "de"]
        done = subprocess.run(verify, input=b"", capture_output=True, env=settings, timeout=PATIENCE)
        is_named = all(name in done.stdout.decode() for name in NAMES)
        require(done.returncode == 0 and is_named, f"{system} verifies the other's record", done)


def in_a_console(place: Path) -> None:
    """One after another, since consoles cannot be read from two threads."""
    for step in (a_password_in_the_menu, plain_mode, full_screen):
        (home := place / step.__name__).mkdir()
        step(home)


def a_password_in_the_menu(home: Path) -> None:
    with console(home, on_windows("menu"), "--ui", "plain") as menu:
        type_after(menu, "Your name", "Ann")
        type_after(menu, "9. Quit", "3")
        type_after(menu, "2. Password", "2")
        type_after(menu, "Password: type it", PASSWORD)
        type_after(menu, f"Password: {'*' * len(PASSWORD)}", "back")
        menu.wait_for(": back")
        require(PASSWORD[:3] not in menu.output, "the menu hides a password, and echoes again after it", menu.text)


def plain_mode(home: Path) -> None:
    with (
        Peer(seeded_command("host"), home / "linux", *HOST, *BOT, "--password", PASSWORD) as host,
        console(home, on_windows("guest"), *joining(host), "--ui", "plain") as guest,
    ):
        type_after(guest, "Password:", PASSWORD)
        type_after(guest, "Your move:", "say Grüße")
        require(host.next("chat")["text"] == "Grüße", "what is typed in plain mode arrives")
        guest.wait_for("You say: Grüße")
        require(PASSWORD[:3] not in guest.output, "`join` hides a password", guest.text)
        guest.send("\x03")
        require(guest.wait_for_exit() == 0 and "p2pspite resume" in guest.text, "Ctrl-C keeps the match", guest.text)


def full_screen(home: Path) -> None:
    (drawn := home / "drawn").touch()
    with console(home, on_windows("screen", _KEEP_A_COPY), "play", "--pace", "0", "--name", NAMES[1]) as table:

        def press_after(words: str, keys: str) -> None:
            table.wait_until(lambda: words.encode() in drawn.read_bytes() and not table.echoes, repr(words))
            table.send(keys)

        press_after("letter, then", "h")
        press_after("Hint:", "\x03")
        require(table.wait_for_exit() == 0, "the full screen draws the table, gives a hint and quits", table.text)


def console(home: Path, command: list[str], *arguments: str) -> Console:
    owning, settings = [sys.executable, "-c", _OWN_THE_TERMINAL, *command], {"PYTHONPATH": ""} | wine.ENVIRONMENT
    return Console(home, *arguments, size=(120, 60), seed=0, prelude="", command=owning, **settings)


def type_after(window: Console, words: str, line: str) -> None:
    """Wine takes the terminal over only at its first read. Until then it is Linux that would echo."""
    window.wait_until(lambda: words in window.text and not window.echoes, repr(words))
    window.send(f"{line}\r")


def inside(arguments: list[str]) -> int:
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    for name in ("DISPLAY", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "P2PSPITE_PASSWORD", "PYTHONPATH", "PYTHONUNBUFFERED"):
        os.environ.pop(name, None)
    os.environ |= wine.ENVIRONMENT
    # Away from the checkout, so that in the games Windows runs what the wheel has installed.
    with tempfile.TemporaryDirectory() as folder, chdir(folder), wine.running():
        if arguments[:1] == ["pytest"]:
            return 0 if pytest(arguments[1:], 10 * LIFETIME) else 1
        games = windows_hosts, linux_hosts, in_a_console, a_code_and_a_phone
        scenes = {game.__name__: partial(game, Path(tempfile.mkdtemp(dir=folder))) for game in games}
        perform({"tests": tests, **scenes}, at_once=2)
    return 0


def main(arguments: list[str]) -> None:
    if os.environ.get(_INSIDE):
        sys.exit(inside(arguments))
    if needed := wine.lacking():
        print(f"SKIPPED: nothing was run on Windows. That needs {needed}.")
        sys.exit(CANNOT_RUN)
    wine.install()
    if arguments != ["install"]:
        command = [*wine.APART, sys.executable, __file__, *arguments]
        os.execvpe(command[0], command, os.environ | {_INSIDE: "1"})


if __name__ == "__main__":
    main(sys.argv[1:])
