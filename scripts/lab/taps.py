"""Timing taps on the live page, by the clocks of the pages themselves."""

import os
import subprocess
import sys
import threading
import time
from pathlib import Path

assert sys.platform != "win32"  # it needs a pseudo-terminal

from .browser import Tab, chromium
from .console import Console
from .phone import Phone, as_phone, play
from .process import seeded_command

_THINKING = 0.3  # seconds before each tap
# It notes when a finger is lifted, and the first frame after the cards on the table have changed.
_WATCH = """(() => {
  const now = () => performance.timeOrigin + performance.now(), isCard = (node) => node.matches?.(".card");
  Object.assign(window, { lifted: 0, changes: [] });
  addEventListener("pointerup", () => (window.lifted = now()), true);
  const note = () => requestAnimationFrame(() => window.changes.push(now()));
  const follow = (records) => records.some(({ addedNodes }) => [...addedNodes].some(isCard)) && note();
  new MutationObserver(follow).observe(document.getElementById("table"), { subtree: true, childList: true });
})()"""


def time_taps(home: Path, moves: int) -> tuple[list[float], list[float], int]:
    """Seconds until a move is on one's own screen and on the other, at two seats; and the bytes of the page."""
    own: list[float] = []
    others: list[float] = []
    settings = os.environ | {"P2PSPITE_HOME": str(home), "BROWSER": "true"}
    command = [*seeded_command("taps"), "play", "--bind", "127.0.0.1", "--phone", "Bob", "--ui", "web"]
    with (
        chromium("chromium") as own_browser,  # two, as on two devices: tabs would share one thread
        chromium("chromium") as bobs_browser,
        subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, env=settings) as laptop,
    ):
        try:
            assert laptop.stdout
            tabs = [as_phone(browser.another(), moving=True) for browser in (own_browser, bobs_browser)]
            phones = [Phone(tabs[0], next(line.strip() for line in laptop.stdout if "http" in line))]
            phones[0].sees("http://")
            phones.append(Phone(tabs[1], tabs[0].run("document.querySelector('.link').textContent")))
            for tab in tabs:
                tab.run(_WATCH)
            while len(own) < moves:
                play(phones, until=lambda: any(phone.state["movable"] for phone in phones))
                time.sleep(_THINKING)
                if not (movers := [at for at, phone in enumerate(phones) if phone.state["movable"]]):
                    break
                phones[movers[0]].move(phones[movers[0]].state)
                time.sleep(_THINKING)
                lifted = tabs[movers[0]].run("lifted")
                own.append(_first_change(tabs[movers[0]], lifted))
                others.append(_first_change(tabs[1 - movers[0]], lifted))
            return own, others, sum(one["encodedDataLength"] for one in _loads(tabs[1]))
        finally:
            laptop.kill()


def _first_change(tab: Tab, since: float) -> float:
    return float(tab.run(f"changes.find((at) => at >= {since})") - since) / 1000


def _loads(tab: Tab) -> list[dict[str, int]]:
    gets = {one["requestId"] for one in tab.heard("Network.requestWillBeSent") if one["request"]["method"] == "GET"}
    return [one for one in tab.heard("Network.loadingFinished") if one["requestId"] in gets]


def peak_with_three_phones(home: Path) -> int:
    """Of a laptop with the full screen, through a whole game with a hint, and its review."""
    home.mkdir(parents=True)
    (links := home / "links").touch()
    prelude = """
from p2pspite.ui.web.live.device import Device
link = Device.link
def noting(self, address):
    print(link(self, address), file=open("links", "a"))
    return link(self, address)
Device.link = noting
"""
    names = [word for name in ("Bob", "Cy", "Di") for word in ("--phone", name)]
    arguments = "play", "--bind", "127.0.0.1", "--bot", "easy", "--pace", "0", "--payoff", "10", *names
    with chromium("chromium") as browser, Console(home, *arguments, prelude=prelude) as screen:
        screen.wait_until(lambda: len(set(links.read_text().split())) == 3)
        phones = [Phone(as_phone(browser.another()), url) for url in dict.fromkeys(links.read_text().split())]
        threading.Thread(target=screen.wait_for, args=["Game over"], daemon=True).start()  # or it would stall
        play(phones, until=lambda: phones[0].state["movable"])
        phones[0].press("hint")
        phones[0].sees("Hint:")
        play(phones)
        phones[0].press("review")
        phones[0].sees("in an average turn")
        return int(Path(f"/proc/{screen.process.pid}/status").read_text().split("VmHWM:")[1].split()[0])
