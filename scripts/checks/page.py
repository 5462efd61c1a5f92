"""The page that `share` writes, in headless Chromium: its check, forgeries, the keyboard, hostile names and layout.

It takes `chromium` from the PATH, or the program that CHROMIUM names; without one it says so and exits with 77.
Name scenes to run only those.
"""

import base64
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from p2pspite.game.rules import Rules
from p2pspite.text.language import catalogue, speaking
from p2pspite.ui.web.shared_page import make_page
from scripts.lab.browser import Tab, chromium
from scripts.lab.duel import Duel
from scripts.lab.pages import HOSTILE_NAMES, data_of, with_data
from scripts.setup.environment import ROOT

CANNOT_RUN = 77
VECTORS, FIXTURES = ROOT / "tests" / "vectors", ROOT / "tests" / "fixtures"
TWO_GAMES = VECTORS / "two-games.spite"  # with a tie for the start, and an undo
PARTNERS = VECTORS / "format-2" / "partners.spite"
# Between them: three and four packs, jokers, kings that are not wild, unequal piles, and each way back to the stock.
OTHERS = [VECTORS / "match.spite", VECTORS / "format-2" / "withdrawal.spite", VECTORS / "format-2" / "aside.spite"]
PHONE, SMALL_PHONE, DESKTOP = (390, 800), (320, 570), (1200, 900)

CHECK = """new Promise((done) => {
  const report = document.getElementById("checked");
  new MutationObserver(() => report.className && done([report.classList[1], report.innerText]))
    .observe(report, { attributes: true });
  document.getElementById("check").click();
})"""
DRAWN = """Object.fromEntries([...document.querySelectorAll("[data-place]")].map((pile) =>
  [pile.dataset.place, [...pile.querySelectorAll(".card")].map((card) => card.dataset.card ?? "down")]))"""
LEFT_EDGES = '[...document.querySelectorAll(".card, .buttons button")].map((one) => one.getBoundingClientRect().x)'


class Reader:
    """Somebody who has been sent a page."""

    def __init__(self, tab: Tab, folder: Path) -> None:
        self.tab, self.folder = tab, folder
        self._opened = 0

    def open(self, html: str, url: str = "") -> None:
        if self._opened:
            self.require_silence()
        self._opened += 1
        path = self.folder / f"{self._opened}.html"
        path.write_bytes(html.encode())
        self.tab.open(url or path.as_uri())

    def require_silence(self) -> None:
        """Nothing was fetched but the page, nothing went wrong, and the policy had nothing to refuse."""
        self.tab.run("0")
        assert len(self.tab.heard("Network.requestWillBeSent")) == 1, self.tab.heard("Network.requestWillBeSent")[1:]
        assert not (trouble := self.tab.heard("Runtime.exceptionThrown") + self.tab.heard("Log.entryAdded")), trouble

    def page_of(self, duel: Duel) -> str:
        (record := self.folder / "duel.spite").write_bytes(duel.record())
        return make_page(record).html.decode()

    def check(self) -> tuple[str, str]:
        found, told = self.tab.run(CHECK)
        return found, plain(told)

    def of(self, selector: str, script: str) -> Any:
        return self.tab.run(f"document.querySelector({selector!r}).{script}")

    def step(self) -> int:
        return int(self.of("#slider", "value"))

    def slide_to(self, step: int) -> None:
        self.of("#slider", f"value = {step}")
        self.of("#slider", "dispatchEvent(new Event('input'))")

    def fits(self, width: int, height: int) -> bool:
        self.tab.look_like(width, height)
        return bool(self.of("html", "scrollWidth") <= width)


@cache
def page(record: Path) -> str:
    return make_page(record).html.decode()


def plain(text: str) -> str:
    return text.replace("\N{FIRST STRONG ISOLATE}", "").replace("\N{POP DIRECTIONAL ISOLATE}", "")


def honest_pages_pass(reader: Reader) -> None:
    kinds, mixed = set(), reader.folder / "mixed-hands.spite"
    mixed.write_bytes(Duel(Rules(players=3, payoff=5)).withdraw(1).finish().record())
    for record in (TWO_GAMES, PARTNERS, *OTHERS, mixed):
        reader.open(page(record))
        found, told = reader.check()
        assert found == "passed", (record, told)
        for game in data_of(page(record))["games"]:
            assert f"Shuffles redone: {game['steps'][-1]['shuffles']}. Steps compared: {len(game['steps'])}." in told
            kinds |= {event["kind"] for step in game["steps"] for event in step["events"]}
    assert kinds == {"turn-up", "tie", "draw", "move", "return", "aside", "withdraw"}


def forgeries_fail(reader: Reader) -> None:
    def failure(record: Path, forge: Callable[[Any], None]) -> str:
        data = data_of(page(record))
        forge(data["games"])
        reader.open(with_data(page(record), data))
        found, told = reader.check()
        assert found == "failed", told
        return told

    def seed(games: Any) -> None:
        sealed = games[-1]["sealed"][-1]
        sealed["seed"] = f"{int(sealed['seed'], 16) ^ 1:064x}"

    def card(kind: str) -> Callable[[Any], None]:
        def forge(games: Any) -> None:
            """The bottom card of the last such pile to change, in a game that has no jokers."""
            piles = [(step["piles"], place) for step in games[0]["steps"] for place in step["piles"] if kind in place]
            changed, place = [(changed, place) for changed, place in piles if changed[place]][-1]
            changed[place] = " ".join(["JK", *changed[place].split()[1:]])

        return forge

    told = failure(TWO_GAMES, seed)
    assert "Game 1 matches" in told and "Game 2: Bob's seed does not fit the commitment." in told
    assert data_of(page(TWO_GAMES))["games"][1]["sealed"][1]["seed"] not in reader.of("#values", "textContent")
    assert "Di's seed does not fit" in failure(PARTNERS, seed)
    for kind in ("hand", "side", "centre", "payoff", "stock"):
        assert "not the ones that the seeds give" in failure(PARTNERS, card(kind)), kind
    assert "damaged" in failure(TWO_GAMES, lambda games: games[0]["steps"][9]["events"].append({"kind": "move"}))


def what_cannot_be_checked_is_not_passed(reader: Reader) -> None:
    reader.open(page(FIXTURES / "two-endings" / "rewritten.spite"))
    assert reader.check() == ("impossible", reader.of("#checked", "innerText"))
    assert "not all of its seeds" in reader.of("#checked", "innerText")
    reader.of("#last", "click()")
    drawn = reader.tab.run(DRAWN)
    assert set(drawn["hand-0"] + drawn["hand-1"]) == {"down"} and "Unconfirmed" in reader.of("#caption", "innerText")

    (cut := reader.folder / "cut.spite").write_bytes(TWO_GAMES.read_bytes()[:-20])
    reader.open(page(cut))
    assert reader.check()[0] == "partly"

    # Like plain http, a data: address is no secure context, and it needs no server.
    reader.open("", "data:text/html;base64," + base64.b64encode(page(TWO_GAMES).encode()).decode())
    found, told = reader.check()
    assert found == "impossible" and "WebCrypto" in told


def the_keyboard_steps_through(reader: Reader) -> None:
    tab, (first, second) = reader.tab, data_of(page(TWO_GAMES))["games"]
    reader.open(page(TWO_GAMES))

    def after(key: str, shift: bool = False) -> int:
        tab.press(key, shift)
        return reader.step()

    turns, last = first["turns"], len(first["steps"]) - 1
    assert [after("ArrowLeft"), after("ArrowRight"), after("ArrowLeft")] == [0, 1, 0]
    assert [after("ArrowRight", shift=True) for _ in range(3)] == turns[:3]
    assert after("ArrowLeft", shift=True) == turns[1]
    assert reader.of("#caption", "textContent").endswith(first["steps"][turns[1]]["told"])

    focused = []
    for _ in range(6):
        tab.press("Tab")
        focused.append(tab.run("document.activeElement.id"))
    assert focused == ["game", "slider", "first", "previous-turn", "previous", "next"]
    assert [after("Enter"), after("PageDown"), after("Home")] == [turns[1] + 1, turns[2], 0]
    assert [after("End"), after("Enter"), after("PageUp")] == [last, last, turns[-1]]
    reader.of("#slider", "focus()")
    assert after("ArrowLeft") == turns[-1] - 1  # once, and not by the slider as well
    reader.of("#game", "focus()")
    assert after("ArrowDown") == 0 and int(reader.of("#slider", "max")) == len(second["steps"]) - 1


def the_cards_drawn_are_the_cards_checked(reader: Reader) -> None:
    reader.open(page(PARTNERS))
    table: dict[str, str] = {}
    for at, step in enumerate(data_of(page(PARTNERS))["games"][0]["steps"]):
        table |= step["piles"]
        if at % 10 == 0:
            reader.slide_to(at)
            for place, drawn in reader.tab.run(DRAWN).items():
                cards = ["down" if card[0] == "~" else card for card in table[place].split()]
                assert drawn == (cards if "hand" in place else cards[-len(drawn) :]), (at, place)


def a_mistake_jumps_to_its_turn(reader: Reader) -> None:
    review = data_of(page(PARTNERS))["games"][0]["review"]
    reader.tab.look_like(*PHONE)
    reader.open(page(PARTNERS))
    assert reader.of("#graph", "querySelectorAll('polyline').length") == 2 and review["mistakes"]
    for number, mistake in enumerate(review["mistakes"], 1):
        reader.of(f"#mistakes li:nth-child({number}) button", "focus()")
        reader.tab.press("Enter")
        assert reader.step() == mistake["step"] and reader.of("#remark", "textContent") == "".join(mistake["told"])
        assert abs(reader.of("#table", "getBoundingClientRect().top")) < 1
    reader.slide_to(0)
    assert reader.of("#remark", "textContent") == ""
    reader.of("#graph .slip", "dispatchEvent(new MouseEvent('click', { bubbles: true }))")
    assert reader.step() == review["mistakes"][0]["step"]


def a_screen_reader_has_a_name_for_everything(reader: Reader) -> None:
    reader.open(page(PARTNERS))
    nodes = [node for node in reader.tab.call("Accessibility.getFullAXTree")["nodes"] if not node["ignored"]]
    roles = ("button", "slider", "image", "combobox")
    names = [plain(node["name"]["value"]) for node in nodes if node["role"]["value"] in roles]
    assert all(names) and {"Next move", "Ann's side stack 1: empty"} <= set(names), names
    assert any(name.startswith("Di's pay-off pile: ") and name.endswith(" cards face down") for name in names)


def names_stay_text(reader: Reader) -> None:
    duel = Duel(names=HOSTILE_NAMES)
    reader.open(reader.page_of(duel.until(lambda: len(duel.referee.game.engine.discards) > 3).give_up().finish()))
    reader.of("#last", "click()")
    reader.of("#every-card", "open = true")
    assert reader.check()[0] == "passed"
    assert reader.tab.run("[window.hit ?? 0, document.scripts.length, document.images.length]") == [0, 2, 0]
    for seat, name in enumerate(duel.header.names):
        assert plain(reader.of(f"#seat-{seat} bdi", "textContent")) == name and name in reader.tab.run("document.title")
    assert reader.fits(*SMALL_PHONE)


def the_policy_stops_any_other_script(reader: Reader) -> None:
    reader.open(page(TWO_GAMES).replace("<main>", "<main><script>window.hit = 1</script>"))
    assert reader.tab.run("window.hit") is None and reader.tab.heard("Log.entryAdded")
    reader.tab.events[:] = [event for event in reader.tab.events if event["method"] != "Log.entryAdded"]


def right_to_left_moves_no_card(reader: Reader) -> None:
    with speaking(catalogue("fa")):
        mirrored = make_page(VECTORS / "match.spite").html.decode()
    edges = []
    reader.tab.look_like(*PHONE)
    for html in (page(VECTORS / "match.spite"), mirrored):
        reader.open(html)
        reader.slide_to(40)
        edges.append(reader.tab.run(LEFT_EDGES))
    assert reader.tab.run("[document.documentElement.lang, getComputedStyle(document.body).direction]") == ["fa", "rtl"]
    assert len(edges[0]) > 20 and edges[0] == edges[1]


def the_widest_table_fits_every_window(reader: Reader) -> None:
    duel = Duel(Rules(players=4, packs=4, centre_stacks=5, completed="aside"))
    reader.open(reader.page_of(duel.until_due(0, "move")))
    assert all(reader.fits(*size) for size in (SMALL_PHONE, PHONE, (768, 1000), DESKTOP))


SCENES = [
    honest_pages_pass,
    forgeries_fail,
    what_cannot_be_checked_is_not_passed,
    the_keyboard_steps_through,
    the_cards_drawn_are_the_cards_checked,
    a_mistake_jumps_to_its_turn,
    a_screen_reader_has_a_name_for_everything,
    names_stay_text,
    the_policy_stops_any_other_script,
    right_to_left_moves_no_card,
    the_widest_table_fits_every_window,
]


def main(wanted: list[str]) -> int:
    if unknown := set(wanted) - {scene.__name__ for scene in SCENES}:
        sys.exit(f"There is no such scene: {', '.join(sorted(unknown))}")
    program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if not program or os.name != "posix":
        print("SKIPPED: the shared page was not tried in a browser. That needs Chromium, on Linux or macOS.")
        return CANNOT_RUN
    with tempfile.TemporaryDirectory() as folder, chromium(program) as tab:
        os.environ["P2PSPITE_HOME"] = folder
        reader = Reader(tab, Path(folder))
        for scene in SCENES:
            if scene.__name__ in wanted or not wanted:
                began = time.monotonic()
                tab.look_like(*DESKTOP)
                scene(reader)
                reader.require_silence()
                print(f"ok {scene.__name__} ({time.monotonic() - began:.1f} s)", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
