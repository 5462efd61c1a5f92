"""The page that `share` writes, in headless Chromium: its check, forgeries, the keyboard, hostile names and layout.

It takes `chromium` from the PATH, or the program that CHROMIUM names; without one it says so and exits with 77. So it
does without WebKitWebDriver, in which it tries what a reader does. Name scenes to run only those.
"""

import base64
import io
import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import pairwise, product
from pathlib import Path
from typing import Any

assert sys.platform != "win32"  # as for the browsers

from p2pspite.game.rules import Rules
from p2pspite.protocol.scripts import ScriptCollector
from p2pspite.protocol.verdict import check_record
from p2pspite.review.judgement import Review, review_games
from p2pspite.review.timeline import Step, StepCollector
from p2pspite.text.language import catalogue, speaking
from p2pspite.ui.web.match_data import match_data
from p2pspite.ui.web.shared_page import document, make_page
from scripts.lab.browser import Tab, chromium
from scripts.lab.duel import Duel
from scripts.lab.other_browsers import webkit
from scripts.lab.pages import HOSTILE_NAMES, data_of, with_data
from scripts.lab.phone import Driver
from scripts.lab.process import PATIENCE
from scripts.setup.environment import ROOT

CANNOT_RUN = 77
VECTORS, FIXTURES = ROOT / "tests" / "vectors", ROOT / "tests" / "fixtures"
TWO_GAMES = VECTORS / "two-games.spite"  # with a tie for the start, and an undo
PARTNERS = VECTORS / "format-2" / "partners.spite"
# Between them: three and four packs, jokers, kings that are not wild, unequal piles, and each way back to the stock.
OTHERS = [VECTORS / "match.spite", VECTORS / "format-2" / "withdrawal.spite", VECTORS / "format-2" / "aside.spite"]
PHONE, SMALL_PHONE, ON_ITS_SIDE, DESKTOP = (390, 720), (320, 570), (844, 340), (1366, 650)

CHECK = """(({ classList, innerText }) => classList.length ? [classList[1], innerText] : null)(
  document.getElementById("checked"))"""
DRAWN = """Object.fromEntries([...document.querySelectorAll("[data-place]")].map((pile) =>
  [pile.dataset.place, [...pile.querySelectorAll(".card")].map((card) => card.dataset.card ?? "down")]))"""
LEFT_EDGES = '[...document.querySelectorAll(".card, #tools button")].map((one) => one.getBoundingClientRect().x)'
# What is cut off, or has its middle out of the window or under something else.
OUT_OF_SIGHT = """[...document.querySelectorAll("#replay :is(.pile .cards, #prompt, #where, button[data-press], bdi)")]
  .filter((one) => {
    const { x, y, width, height } = one.getBoundingClientRect();
    const top = document.elementFromPoint(x + width / 2, y + height / 2);
    const isCut = one.matches("bdi") ? one.scrollWidth > one.clientWidth + 1
      : one.matches("#prompt") && y + height > one.parentNode.getBoundingClientRect().bottom + 1;
    return isCut || !(one.closest(".pile") ?? one).contains(top);
  }).map((one) => one.closest(".pile")?.dataset.place ?? one.textContent)"""
AT_THE_TOP = "Math.abs(document.getElementById('replay').getBoundingClientRect().top) < 1"
OVERLAPS = """[...document.querySelectorAll("#graph .slip")].map((one) => one.getBoundingClientRect())
  .filter((a, at, all) => all.slice(0, at).some((b) => Math.abs(a.x - b.x) < a.width && a.y === b.y)).length"""


class Reader:
    """Somebody who has been sent a page."""

    def __init__(self, driver: Driver, folder: Path) -> None:
        self.driver, self.folder = driver, folder
        self._opened = 0

    @property
    def tab(self) -> Tab:
        assert isinstance(self.driver, Tab)
        return self.driver

    def open(self, html: str, url: str = "") -> None:
        if self._opened:
            self.require_silence()
        self._opened += 1
        path = self.folder / f"{self._opened}.html"
        path.write_bytes(html.encode())
        self.driver.open(url or path.as_uri())

    def require_silence(self) -> None:
        """Nothing was fetched but the page, nothing went wrong, and the policy had nothing to refuse."""
        if isinstance(tab := self.driver, Tab):
            tab.run("0")
            assert len({one["request"]["url"] for one in tab.heard("Network.requestWillBeSent")}) == 1, tab.events
            assert not (trouble := tab.heard("Runtime.exceptionThrown") + tab.heard("Log.entryAdded")), trouble

    def until(self, script: str) -> Any:
        for _ in range(100 * PATIENCE):
            if found := self.driver.run(script):
                return found
            time.sleep(0.01)
        raise AssertionError(f"never true: {script}")

    def follow(self, link: str, step: int) -> None:
        self.of(link, "click()")
        self.until(f"document.getElementById('slider').value == {step} && {AT_THE_TOP}")

    def page_of(self, duel: Duel) -> str:
        (record := self.folder / "duel.spite").write_bytes(duel.record())
        return make_page(record).html.decode()

    def check(self) -> tuple[str, str]:
        found, told = self.until(CHECK)
        return found, plain(told)

    def of(self, selector: str, script: str) -> Any:
        return self.driver.run(f"document.querySelector({selector!r}).{script}")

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


@cache
def partners_match() -> tuple[Review, list[Step]]:
    """Of several games at the widest table, with a computer and long names."""
    names = "Annegret Müller", "Computer 1 (hard)", "Cy", "Bartholomew"
    rules = Rules(players=4, packs=4, partners=True, payoff=5, centre_stacks=5, match_to=7)
    seen, scripts = StepCollector(), ScriptCollector()
    verdict = check_record(io.BytesIO(Duel(rules, names=names).finish().record()).read, [seen.watch, scripts.watch])
    assert verdict.games[1:]
    return Review(verdict, review_games(scripts.scripts, lambda *_: None), False, 0), seen.steps


def partners_page(language: str = "en") -> str:
    review, steps = partners_match()
    with speaking(catalogue(language)):
        return document(review, match_data(review, steps))


def plain(text: str) -> str:
    return text.replace("\N{FIRST STRONG ISOLATE}", "").replace("\N{POP DIRECTIONAL ISOLATE}", "").replace("\xa0", " ")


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
        top = reader.of("header", "innerText")
        assert "found no cheating" not in top and plain(reader.of("#checked p.failed", "innerText")) in plain(top)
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

    def seeded(forged: str | None, games: Any) -> None:
        games[0]["sealed"][0]["seed"] = forged

    true = data_of(page(TWO_GAMES))["games"][0]["sealed"][0]["seed"]
    for forged in (true + "0", true[:-1], true[:-1] + "g", None):
        failure(TWO_GAMES, partial(seeded, forged))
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
    reader.slide_to(10**6)
    drawn = reader.tab.run(DRAWN)
    assert set(drawn["slot-0"] + drawn["hand-1"]) == {"down"} and "Unconfirmed" in reader.of("#prompt", "innerText")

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
    assert reader.of("#prompt", "textContent").endswith(first["steps"][turns[1]]["told"])

    reader.of("#slider", "focus()")
    reader.of('[data-press="next"]', "focus()")
    assert [after("Enter"), after("PageDown"), after("Home")] == [turns[1] + 1, turns[2], 0]
    assert [after("End"), after("Enter"), after("PageUp")] == [last, last, turns[-1]]
    reader.of("#slider", "focus()")
    assert after("ArrowLeft") == turns[-1] - 1  # once, and not by the slider as well
    reader.follow("#games li:nth-child(2) a", 0)
    assert after("ArrowRight") == 1 and int(reader.of("#slider", "max")) == len(second["steps"]) - 1


def the_cards_drawn_are_the_cards_checked(reader: Reader) -> None:
    reader.open(page(PARTNERS))
    table: dict[str, str] = {}
    for at, step in enumerate(data_of(page(PARTNERS))["games"][0]["steps"]):
        table |= step["piles"]
        if at % 10 == 0:
            reader.slide_to(at)
            drawn = reader.tab.run(DRAWN)
            drawn["hand-0"] = [card for slot in range(5) for card in drawn.pop(f"slot-{slot}")]
            for place, seen in drawn.items():
                cards = ["down" if card[0] == "~" else card for card in table[place].split()]
                assert seen == (cards if place.startswith(("hand", "side")) else cards[-2:]), (at, place)


def a_mistake_is_drawn_at_its_move(reader: Reader) -> None:
    reader.open(partners_page())
    mistakes = data_of(partners_page())["games"][0]["review"]["mistakes"]
    assert (
        mistakes and reader.of("#graph", "querySelectorAll('polygon').length") == 2 and not reader.driver.run(OVERLAPS)
    )
    for mistake in mistakes:
        reader.follow(f'#mistakes a[href="#1-{mistake["step"] + 1}"]', mistake["step"])
        assert mistake["advice"] in reader.of("#prompt", "textContent")
        assert not (hidden := reader.driver.run(OUT_OF_SIGHT)), hidden
        ends = reader.driver.run(
            "[...document.querySelectorAll('[data-ends]')].map((one) => one.dataset.ends.split(' '))"
        )
        drawn, (_, _, first) = reader.driver.run(DRAWN), mistake["better"][0]
        assert {to for _, to in ends} == {to for _, to, _ in mistake["better"]} and drawn[ends[0][0]][-1] == first
    reader.slide_to(0)
    assert not reader.of("#advice", "childElementCount")
    reader.follow("#games a", 0)
    reader.of("#graph .slip", "dispatchEvent(new MouseEvent('click', { bubbles: true }))")
    reader.until(f"document.getElementById('slider').value == {mistakes[0]['step']}")


def the_place_outlasts_a_reload_and_back(reader: Reader) -> None:
    def where() -> tuple[str, int]:
        return plain(reader.of("#where", "textContent")), reader.step()

    reader.open(partners_page())
    reader.follow("#games li:nth-child(1) a", 0)
    reader.slide_to(30)
    reader.until("location.hash == '#1-31'")
    first = where()
    reader.follow("#games li:nth-child(2) a", 0)
    score = data_of(partners_page())["games"][0]["after"]
    assert (second := where())[0].startswith("Game 2") and all(plain(line) in second[0] for line in score)
    reader.driver.run("(window.isOld = true, setTimeout(() => location.reload()))")
    reader.until(f"!window.isOld && document.getElementById('where')?.textContent && {AT_THE_TOP}")
    assert where() == second
    reader.driver.run("history.back()")
    reader.until("document.getElementById('slider').value == 30")
    assert where() == first and "Game 1" in reader.of('#games [aria-current="true"]', "textContent")


def a_page_that_is_saved_again_works_the_same(reader: Reader) -> None:
    """A browser saves the document as it stands, with all that the script has drawn."""

    def looks() -> list[object]:
        reader.follow("#games a", 0)
        reader.slide_to(20)
        return [reader.check(), reader.of("main", "innerText"), reader.of("body", "querySelectorAll('*').length")]

    reader.open(partners_page())
    before = looks()
    reader.of("#mistakes a", "click()")
    reader.until("document.querySelectorAll('[data-ends]').length")
    reader.open(("<!DOCTYPE html>\n" + reader.of("html", "outerHTML")).replace("\n", "\r\n"))
    assert looks() == before and before[0] == reader.check() and reader.check()[0] == "passed"


def all_of_a_move_is_in_sight_in_every_window_and_language(reader: Reader) -> None:
    for language, size in product(("en", "de", "fa"), ((375, 667), PHONE, ON_ITS_SIDE, DESKTOP)):
        reader.tab.look_like(*size)
        reader.open(html := partners_page(language))
        assert reader.of("html", "scrollWidth") <= size[0]
        assert language == "en" or not re.search("hard|standard", reader.of("main", "innerText"))
        for mistake in data_of(html)["games"][0]["review"]["mistakes"]:
            reader.follow(f'#mistakes a[href="#1-{mistake["step"] + 1}"]', mistake["step"])
            assert not (hidden := reader.tab.run(OUT_OF_SIGHT)), (language, size, hidden)


def a_screen_reader_has_a_name_for_everything(reader: Reader) -> None:
    reader.open(page(PARTNERS))
    nodes = [node for node in reader.tab.call("Accessibility.getFullAXTree")["nodes"] if not node["ignored"]]
    roles = ("button", "slider", "image", "combobox")
    names = [plain(node["name"]["value"]) for node in nodes if node["role"]["value"] in roles]
    assert all(names) and {"Next", "Ann's side stack 1: empty"} <= set(names), names
    assert any(name.startswith("Di's pay-off pile: ") and name.endswith(" cards face down") for name in names)


def names_stay_text(reader: Reader) -> None:
    duel = Duel(names=HOSTILE_NAMES)
    reader.open(reader.page_of(duel.until(lambda: len(duel.referee.game.engine.discards) > 3).give_up().finish()))
    reader.slide_to(10**6)
    reader.of("#every-card", "open = true")
    assert reader.check()[0] == "passed"
    assert reader.tab.run("[window.hit ?? 0, document.scripts.length, document.images.length]") == [0, 2, 0]
    for seat, name in enumerate(duel.header.names):
        assert plain(reader.of(f"#seat-{seat} bdi", "textContent")) == name and name in plain(
            reader.tab.run("document.title")
        )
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
        edges.append([right > left + 1 for left, right in pairwise(reader.tab.run(LEFT_EDGES))])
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
    a_mistake_is_drawn_at_its_move,
    the_place_outlasts_a_reload_and_back,
    a_page_that_is_saved_again_works_the_same,
    all_of_a_move_is_in_sight_in_every_window_and_language,
    a_screen_reader_has_a_name_for_everything,
    names_stay_text,
    the_policy_stops_any_other_script,
    right_to_left_moves_no_card,
    the_widest_table_fits_every_window,
]
IN_WEBKIT = [
    honest_pages_pass,
    forgeries_fail,
    a_mistake_is_drawn_at_its_move,
    the_place_outlasts_a_reload_and_back,
    a_page_that_is_saved_again_works_the_same,
]


def perform(name: str, reader: Reader, scenes: Sequence[Callable[[Reader], None]], wanted: list[str]) -> None:
    for scene in scenes:
        if scene.__name__ in wanted or not wanted:
            began = time.monotonic()
            if isinstance(reader.driver, Tab):
                reader.tab.look_like(*DESKTOP)
            scene(reader)
            reader.require_silence()
            print(f"ok in {name}: {scene.__name__} ({time.monotonic() - began:.1f} s)", flush=True)


def main(wanted: list[str]) -> int:
    if unknown := set(wanted) - {scene.__name__ for scene in SCENES}:
        sys.exit(f"There is no such scene: {', '.join(sorted(unknown))}")
    program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if not program:
        print("SKIPPED: the shared page was not tried in a browser. That needs Chromium, on Linux or macOS.")
        return CANNOT_RUN
    with tempfile.TemporaryDirectory() as folder:
        os.environ["P2PSPITE_HOME"] = folder
        with chromium(program) as tab:
            perform("Chromium", Reader(tab, Path(folder)), SCENES, wanted)
        if not (other := shutil.which("WebKitWebDriver")):
            print("SKIPPED: the shared page was not tried in WebKit. That needs WebKitWebDriver.")
            return CANNOT_RUN
        with webkit(other) as driver:
            perform("WebKit", Reader(driver, Path(folder)), IN_WEBKIT, wanted)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
