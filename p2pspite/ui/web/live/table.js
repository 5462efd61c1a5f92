// A card's way from a finger to its place. Which moves there are comes with each view.

import { Board, kindOf } from "../board.js";
import { byId, filled, html } from "../cards.js";

const DRAG = 8, LONG_PRESS = 500; // pixels; milliseconds
const KEYS = { Comma: ",", Period: ".", Slash: "/" };
const isStack = (place) => ["side", "centre", "hand"].includes(kindOf(place));

export class Table extends Board {
  constructor(element, send) {
    super(element);
    this.send = send;
    element.addEventListener("click", (event) => this.onClick(event));
    element.addEventListener("pointerdown", (event) => this.onPress(event));
    element.addEventListener("contextmenu", (event) => event.preventDefault());
    // Or a quick drag would count as a fling, and the next tap would only stop that.
    element.addEventListener("touchmove", (event) => event.target.closest(".pile") && event.preventDefault(), { passive: false });
    addEventListener("keydown", (event) => this.onKey(event));
  }

  show(view, isBehind) {
    const last = this.view;
    if (!view) return super.show(view);
    if (view.turn !== last?.turn) this.picked = this.doubted = null;
    if (view.pointed?.length && `${view.pointed}` !== `${last?.pointed}`) this.picked = this.wantsHint ? view.pointed[0] : null;
    if (view.banner && !last?.banner && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(120);
    if (!(isBehind && view.turn && view.turn === last?.turn)) this.sent = view.sent;
    super.show(view);
    const said = (view.said ?? []).filter((line) => !last?.said?.includes(line));
    if (said.length) byId("said").replaceChildren(...said.map((line) => html("p", {}, line)));
  }

  get prompt() {
    return this.doubted ? [this.view.moves[this.picked][this.doubted], "bad", ""] : this.view.prompt;
  }

  drawPile(place) {
    const { view, picked, sent, moves } = this, element = this.piles.get(place);
    let { cards, badge } = view.piles[place];
    if (sent?.[0] === place) cards = cards.slice(0, -1);
    if (sent?.[1] === place) cards = [...cards, view.piles[sent[0]].cards.at(-1)].slice(kindOf(place) === "centre" ? -2 : 0);
    if (sent?.includes(place) && kindOf(place) !== "payoff") badge = "";
    super.drawPile(place, { cards, badge });
    const isTarget = place in (moves[picked] ?? {});
    if (!view.advice) element.lastChild.textContent = (isTarget ? view.digits?.[place] : !picked && moves[place] && view.letters[place]) || "";
    const states = {
      playable: !picked && Object.keys(moves[place] ?? {}).some((to) => kindOf(to) === "centre"),
      picked: place === picked,
      target: isTarget,
      doubted: place === this.doubted,
      pointed: !sent && place === view.pointed?.[picked === view.pointed?.[0] ? 1 : 0],
    };
    for (const [state, isSo] of Object.entries(states)) element.classList.toggle(state, isSo);
    const isUseful = place in moves || isTarget;
    filled(element, { tabindex: isUseful || !view.turn ? 0 : -1 });
    if (place in moves) element.setAttribute("aria-pressed", place === picked);
    else element.removeAttribute("aria-pressed");
  }

  get moves() {
    return (!this.sent && this.view.moves) || {};
  }

  pick(place) {
    Object.assign(this, { picked: place, doubted: null });
    this.draw();
  }

  // It shows at once. Anything but a legal move is only sent, for the reason why not.
  move(from, to, start = this.topOf(from)?.getBoundingClientRect()) {
    const isLegal = to in (this.moves[from] ?? {});
    if (this.send({ turn: this.view.turn, from, to }) && isLegal) this.sent = [from, to];
    this.pick(null);
    if (this.sent) this.fly(start, to, 160);
  }

  tap(place) {
    const { picked, view } = this, targets = this.moves[picked] ?? {};
    if (place in targets && targets[place] && this.doubted !== place) {
      this.doubted = place;
      this.draw();
    } else if (place in targets || (picked && kindOf(place) === "centre")) this.move(picked, place);
    else if (place === picked && view.quick[place]) this.move(place, view.quick[place]);
    else if (place !== picked && place in this.moves) this.pick(place);
    else if (picked) this.pick(null);
    else if (isStack(place) && view.piles[place].cards.length > 1) this.send({ inspect: place });
    else if (view.letters?.[place] && this.topOf(place)) this.move(place, "");
    else this.send({ press: "skip" });
  }

  onClick({ target }) {
    const { place, press } = target.closest("[data-place], [data-press]")?.dataset ?? {};
    if (this.wasHeld) this.wasHeld = false;
    else if (place) this.tap(place);
    else if (this.picked && !press) this.pick(null);
    else this.send({ press: press ?? "skip" });
  }

  // A press that stays shows the whole stack, and one that moves carries the card.
  onPress(down) {
    const place = down.target.closest("[data-place]")?.dataset.place, listening = new AbortController();
    this.wasHeld = false;
    if (!place || !down.isPrimary || down.button) return;
    const { turn } = this.view, on = (type, act) => addEventListener(type, act, { signal: listening.signal });
    const timer = setTimeout(() => isStack(place) && (this.wasHeld = this.send({ inspect: place })), LONG_PRESS);
    let carried;
    const end = () => {
      listening.abort();
      clearTimeout(timer);
      carried?.end();
      setTimeout(() => (this.wasHeld = false), 50); // after the click that may follow
    };
    on("pointermove", ({ clientX, clientY }) => {
      const [across, along] = [clientX - down.clientX, clientY - down.clientY];
      if (!carried && Math.hypot(across, along) > DRAG && place in this.moves && !this.wasHeld) {
        clearTimeout(timer);
        carried = this.lift(place);
        this.pick(place);
      }
      if (carried) carried.copy.style.transform = `translate(${across}px, ${along}px) scale(1.08)`;
    });
    on("pointercancel", end);
    on("pointerup", ({ clientX, clientY }) => {
      const start = carried?.copy.getBoundingClientRect();
      const to = document.elementFromPoint(clientX, clientY)?.closest("[data-place]")?.dataset.place;
      end();
      if (!carried) return;
      this.wasHeld = true;
      if (turn === this.view?.turn && to !== place && this.view.digits[to]) this.move(place, to, start);
      else if (this.view && to !== place) this.pick(null);
    });
  }

  // A letter only picks a card up, by its place on the keyboard, and a digit puts it down.
  onKey({ code, key, ctrlKey, altKey, metaKey, target }) {
    const { view } = this;
    if (!view || target.closest("dialog") || altKey) return;
    const pressed = KEYS[code] ?? code.replace(/^(Key|Digit|Numpad)/, "").toLowerCase();
    const find = (keys) => Object.keys(keys ?? {}).find((place) => keys[place] === pressed);
    const tool = { arrowleft: "previous", arrowright: "next", h: "hint" }[pressed];
    this.wantsHint = tool === "hint"; // whose card is then picked up, unless more is typed
    if (ctrlKey || metaKey) {
      if (key === "z" || pressed === "z") this.send({ press: "undo" });
    } else if (this.picked && find(view.digits)) this.move(this.picked, find(view.digits));
    else if (pressed.length === 1 || key === "Escape") {
      if (key !== "Escape") document.activeElement.blur(); // or Enter after a word would press it
      const place = this.wantsHint ? view.pointed?.[0] : find(view.letters);
      this.pick(place in this.moves ? place : null);
    }
    if (tool && !ctrlKey && !metaKey) this.send({ press: tool });
  }
}
