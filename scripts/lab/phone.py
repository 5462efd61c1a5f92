"""Somebody who plays on the live page by touch, and knows only what the page shows."""

import json
import random
import time
from collections.abc import Callable, Sequence
from typing import Any, Protocol

from .browser import Tab

PATIENCE = 60  # seconds; only a failure waits this long

_MIDDLE = """(() => {{
  const element = document.querySelector({selector});
  element?.scrollIntoView({{ block: "nearest" }});
  const {{ x, y, width, height }} = (element?.querySelector(".cards") ?? element)?.getBoundingClientRect() ?? {{}};
  return width ? [x + width / 2, y + height / 2] : null;
}})()"""
_STATE = """(() => {
  const places = (selector) => [...document.querySelectorAll(selector)].map((pile) => pile.dataset.place);
  const sheet = document.querySelector("#sheet[open]"), trouble = document.querySelector("#trouble[open]");
  return {
    sheet: sheet?.dataset.name ?? "", trouble: trouble?.className ?? "", movable: places("[aria-pressed]"),
    playable: places(".playable"), targets: places(".target"), picked: places(".picked"), doubted: places(".doubted"),
    keys: [...document.querySelectorAll("#sheet[open] [data-key], #table [data-press]")].map(({ dataset }) => dataset.key ?? dataset.press),
    cards: Object.fromEntries([...document.querySelectorAll(".pile")].map((pile) =>
      [pile.dataset.place, [...pile.querySelectorAll(".card")].map((card) => card.dataset.card ?? "?")])),
  };
})()"""
# What is outside the window, or lies on something else.
_MISFITS = """(() => {
  const boxes = [...document.querySelectorAll(".pile, #prompt, #news, #buttons button, #tools button, .seat h2")].map((element) => {
    const parts = [...element.querySelectorAll(".card")].map((card) => card.getBoundingClientRect());
    const all = parts.length ? parts : [(element.querySelector(".cards") ?? element).getBoundingClientRect()];
    const [left, top] = ["left", "top"].map((edge) => Math.min(...all.map((box) => box[edge])));
    const [right, bottom] = ["right", "bottom"].map((edge) => Math.max(...all.map((box) => box[edge])));
    return { name: element.dataset.place ?? (element.id || element.textContent), left, top, right, bottom };
  });
  const band = document.getElementById("band"), meet = (a, b, from, to) => Math.min(a[to], b[to]) - Math.max(a[from], b[from]) > 2;
  return [
    ...boxes.filter((box) => box.left < 0 || box.top < 0 || box.right > innerWidth || box.bottom > innerHeight).map((box) => box.name),
    ...boxes.flatMap((a, at) => boxes.slice(0, at).filter((b) => meet(a, b, "left", "right") && meet(a, b, "top", "bottom")).map((b) => `${a.name} on ${b.name}`)),
    ...(document.getElementById("prompt").getBoundingClientRect().bottom > band.getBoundingClientRect().bottom + 1 ? ["the prompt"] : []),
    ...(document.scrollingElement.scrollHeight > innerHeight || document.scrollingElement.scrollWidth > innerWidth ? ["scrolling"] : []),
  ];
})()"""


class Driver(Protocol):
    def open(self, url: str) -> None: ...

    def run(self, script: str) -> Any: ...

    def touch(self, *points: tuple[float, float]) -> None: ...


def as_phone(tab: Tab, language: str = "en", size: tuple[int, int] = (360, 640), **looks: bool) -> Tab:
    tab.look_like(*size, **looks)
    tab.call("Emulation.setTouchEmulationEnabled", enabled=True)
    tab.call("Emulation.setUserAgentOverride", userAgent="a phone", acceptLanguage=language)
    return tab


class Phone:
    def __init__(self, driver: Driver, url: str) -> None:
        self.driver, self._chance = driver, random.Random(0)
        self.moves = 0
        driver.open(url)

    @property
    def state(self) -> dict[str, Any]:
        return dict(self.driver.run(_STATE))

    @property
    def text(self) -> str:
        return str(self.driver.run("document.body.innerText"))

    @property
    def labels(self) -> str:
        """What a screen reader is told of the piles."""
        return str(self.driver.run("[...document.querySelectorAll('.pile')].map((pile) => pile.ariaLabel).join()"))

    @property
    def misfits(self) -> list[str]:
        return list(self.driver.run(_MISFITS))

    def until(self, condition: Callable[[dict[str, Any]], object], what: str) -> dict[str, Any]:
        end = time.monotonic() + PATIENCE
        while not condition(state := self.state):
            assert time.monotonic() < end, f"{what} never came: {state}\n{self.text}"
            time.sleep(0.01)
        return state

    def sees(self, words: str) -> None:
        self.until(lambda _: words in self.text, repr(words))

    def middle(self, selector: str) -> tuple[float, float]:
        self.until(lambda _: self.driver.run(_MIDDLE.format(selector=json.dumps(selector))), selector)
        x, y = self.driver.run(_MIDDLE.format(selector=json.dumps(selector)))
        return x, y

    def press(self, *keys: str) -> None:
        """Rows of sheets, or buttons beside the table."""
        for key in keys:
            time.sleep(0.5 * (key == "yes"))  # which does not take the second half of a double tap
            self.driver.touch(
                self.middle(f'#sheet[open] [data-key="{key}"], body:not(:has(dialog[open])) [data-press="{key}"]')
            )

    def fill(self, key: str, text: str) -> None:
        self.middle(selector := f'#sheet[open] [data-key="{key}"]')
        self.driver.run(
            f"""(input => {{ input.value = {json.dumps(text)}; input.dispatchEvent(new Event("input"));
            input.form.requestSubmit(); }})(document.querySelector({json.dumps(selector)}))"""
        )

    def choose(self, key: str, option: str) -> None:
        self.middle(selector := f'#sheet[open] [data-key="{key}"]')
        self.driver.run(
            f"""(list => {{ list.value = {json.dumps(option)}; list.dispatchEvent(new Event("change"));
            }})(document.querySelector({json.dumps(selector)}))"""
        )

    def place(self, place: str) -> tuple[float, float]:
        return self.middle(f'[data-place="{place}"]')

    def tap(self, place: str) -> None:
        self.driver.touch(self.place(place))

    def move(self, state: dict[str, Any]) -> None:
        """The pay-off card if it fits, else any card that does, else a discard. Every third is dragged."""
        playable = sorted(state["playable"], key=lambda place: not place.startswith("payoff"))
        start = playable[0] if playable else self._chance.choice(state["movable"])
        self.tap(start)
        targets = self.until(lambda now: now["picked"] == [start], f"picking up {start}")["targets"]
        end = targets[0] if playable else min(targets, key=lambda place: len(state["cards"][place]))
        self.moves += 1
        if self.moves % 3:
            self.tap(end)
        else:
            (x, y), there = self.place(start), self.place(end)
            self.driver.touch((x, y), (x, y - 20), there)
        self.until(lambda now: now["cards"] != state["cards"] or now["sheet"], f"the move from {start} to {end}")


def play(phones: Sequence[Phone], until: Callable[[], object] = lambda: False) -> None:
    """Until all show the match's result."""
    last_move = time.monotonic()
    while not until():
        states = [phone.state for phone in phones]
        if all("review" in state["keys"] for state in states):
            return
        for phone, state in zip(phones, states, strict=True):
            if "next" in state["keys"] or "take-over" in state["keys"]:
                phone.press(key := "next" if state["sheet"] else "take-over")
                phone.until(lambda now: key not in now["keys"], f"what follows {key}")
            elif state["movable"] and not (state["sheet"] or state["trouble"]):
                phone.move(state)
                last_move = time.monotonic()
            elif state["cards"] and not state["sheet"]:
                phone.driver.run("document.getElementById('band')?.click()")  # which skips the pauses
        assert time.monotonic() < last_move + PATIENCE, f"nobody has moved: {[phone.text for phone in phones]}"
        time.sleep(0.01)
