// The table, and a card's way from a finger to its place. Which moves there are comes with each view.
// It runs left to right in every language, as it does in the terminal.

import { byId, drawCard, filled, html, svg } from "../cards.js";
import { redraw, remark } from "./sheet.js";

const DRAG = 8, LONG_PRESS = 500; // pixels; milliseconds
const KEYS = { Comma: ",", Period: ".", Slash: "/" };
const kindOf = (place) => place.split("-")[0];
const isStack = (place) => ["side", "centre", "hand"].includes(kindOf(place));

export class Table {
  constructor(element, send) {
    Object.assign(this, { element, send, piles: new Map() });
    element.addEventListener("click", (event) => this.onClick(event));
    element.addEventListener("pointerdown", (event) => this.onPress(event));
    element.addEventListener("contextmenu", (event) => event.preventDefault());
    // Or a quick drag would count as a fling, and the next tap would only stop that.
    element.addEventListener("touchmove", (event) => event.target.closest(".pile") && event.preventDefault(), { passive: false });
    addEventListener("keydown", (event) => this.onKey(event));
  }

  show(view, isBehind) {
    const last = this.view;
    this.view = view;
    this.element.hidden = !view;
    if (!view) return redraw(this.element, null, () => []);
    const isNew = redraw(this.element, [Object.keys(view.piles), view.seats.map(({ seat }) => seat)], () => this.layOut());
    if (view.turn !== last?.turn) this.picked = this.doubted = null;
    if (view.pointed?.length && `${view.pointed}` !== `${last?.pointed}`) this.picked = this.wantsHint ? view.pointed[0] : null;
    if (view.banner && !last?.banner && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(120);
    if (!(isBehind && view.turn && view.turn === last?.turn)) this.sent = view.sent;
    this.draw();
    const flown = last?.flights.at(-1)?.[0] ?? 0;
    for (const [serial, from, to] of view.flights) if (serial > flown && last && !isNew) this.fly(this.rectOf(from), to);
    const said = (view.said ?? []).filter((line) => !last?.said?.includes(line));
    if (said.length) byId("said").replaceChildren(...said.map((line) => html("p", {}, line)));
  }

  layOut() {
    const places = Object.keys(this.view.piles), seats = this.view.seats.map(({ seat }) => seat);
    const pile = (place) => {
      const parts = ["cards", "badge", "key"].map((part) => html("span", { class: part }));
      return this.piles.set(place, html("button", { class: `pile ${kindOf(place)}`, "data-place": place }, ...parts)).get(place);
    };
    const row = (pattern, facts = {}) => html("div", { class: "piles", dir: "ltr", ...facts }, ...places.filter((one) => pattern.test(one)).map(pile));
    const seat = (number) => {
      const hand = places.filter((place) => place === `hand-${number}`).map(pile);
      const head = html("header", {}, html("h2"), ...hand);
      return html("section", { class: "seat", id: `seat-${number}` }, html("div", {}, head, row(new RegExp(`^(payoff|side)-${number}`))));
    };
    this.piles.clear();
    const centre = row(/^(stock|centre|aside)/, { id: "centre" });
    centre.style.setProperty("--across", centre.children.length);
    this.element.dataset.seats = seats.length;
    return [
      html("div", { id: "others", dir: "ltr" }, ...seats.slice(0, -1).map(seat)),
      centre,
      html("div", { id: "band" }, html("div", { id: "prompt", role: "status" }), html("div", { id: "buttons" }), html("div", { id: "news" })),
      html("div", { id: "mine", dir: "ltr" }, seat(seats.at(-1))),
      row(/^slot/, { id: "hand" }),
      html("nav", { id: "tools", dir: "ltr" }),
    ];
  }

  draw() {
    const { view, picked, doubted } = this, { seats, banner, news, tools, buttons = [] } = view;
    this.element.classList.toggle("my-turn", Boolean(banner));
    for (const { seat, name, note, moving, out } of seats) {
      const section = filled(byId(`seat-${seat}`), { class: `seat${moving ? " moving" : ""}${out ? " out" : ""}`, "aria-label": name });
      redraw(section.querySelector("h2"), [name, note], () => [html("bdi", {}, name), html("small", { dir: "auto" }, note)]);
    }
    for (const place of this.piles.keys()) this.drawPile(place);
    const prompt = doubted ? [view.moves[picked][doubted], "bad", ""] : view.prompt;
    redraw(byId("prompt"), [banner, prompt], () => [...(banner ? [html("strong", {}, banner), " "] : []), remark(prompt)]);
    redraw(byId("news"), news, () => news.map(remark).reverse());
    redraw(byId("buttons"), buttons, () => buttons.map(({ key, label }) => html("button", { "data-press": key }, label)));
    redraw(byId("tools"), tools.map(({ key, label }) => [key, label]), () =>
      tools.map(({ key, label, icon }) => {
        const picture = svg("svg", { "aria-hidden": true }, svg("use", { href: `#${icon}` }));
        return html("button", { "data-press": key, "aria-label": label, title: label }, picture, html("span", { dir: "auto" }, label));
      }),
    );
    // A button that was really disabled would lose the keyboard's focus.
    tools.forEach(({ off = false, count }, at) => filled(byId("tools").children[at], { "aria-disabled": off, "data-count": count || "" }));
  }

  drawPile(place) {
    const { view, picked, sent } = this, { label, badge, mark } = view.piles[place], element = this.piles.get(place);
    const [pictures, count, key] = element.children, moves = (!sent && view.moves) || {};
    let { cards } = view.piles[place];
    if (sent?.[0] === place) cards = cards.slice(0, -1);
    if (sent?.[1] === place) cards = [...cards, view.piles[sent[0]].cards.at(-1)].slice(kindOf(place) === "centre" ? -2 : 0);
    redraw(pictures, cards, () =>
      cards.map((card, at) => {
        const picture = drawCard(card, view.wild.includes(card), kindOf(place) === "hand");
        picture.style.setProperty("--at", at);
        picture.style.setProperty("--over", cards.length - 1 - at);
        return picture;
      }),
    );
    element.style.setProperty("--under", cards.length - 1);
    count.textContent = sent?.includes(place) && kindOf(place) !== "payoff" ? "" : badge;
    count.classList.toggle("rank", kindOf(place) === "centre");
    const isTarget = place in (moves[picked] ?? {});
    key.textContent = (isTarget ? view.digits?.[place] : !picked && moves[place] && view.letters[place]) || "";
    const states = {
      playable: !picked && Object.keys(moves[place] ?? {}).some((to) => kindOf(to) === "centre"),
      picked: place === picked,
      target: isTarget,
      doubted: place === this.doubted,
      pointed: !sent && place === view.pointed?.[picked === view.pointed?.[0] ? 1 : 0],
      recent: Boolean(view.recent?.includes(place)),
    };
    for (const [state, isSo] of Object.entries(states)) element.classList.toggle(state, isSo);
    const isUseful = place in moves || isTarget;
    filled(element, { "aria-label": label, "data-mark": mark, tabindex: isUseful || !view.turn ? 0 : -1 });
    if (place in moves) element.setAttribute("aria-pressed", place === picked);
    else element.removeAttribute("aria-pressed");
  }

  get moves() {
    return (!this.sent && this.view.moves) || {};
  }

  topOf(place) {
    return this.piles.get(place)?.firstChild.lastChild;
  }

  // One's own hand is five slots, and a card that somebody else plays from it comes from their middle.
  rectOf(place) {
    return (this.piles.get(place) ?? this.piles.get("slot-2")).firstChild.getBoundingClientRect();
  }

  // A copy of a place's top card, above everything, that can go anywhere.
  lift(place) {
    const card = this.topOf(place), { x, y, width } = card.getBoundingClientRect(), copy = card.cloneNode(true);
    copy.classList.add("flying");
    Object.assign(copy.style, { left: `${x}px`, top: `${y}px` });
    copy.style.setProperty("--card", `${width}px`);
    card.style.visibility = "hidden";
    document.body.append(copy);
    return { copy, x, y, width, end: () => (copy.remove(), (card.style.visibility = "")) };
  }

  fly(from, to, duration = 320) {
    if (!this.topOf(to) || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const { copy, x, y, width, end } = this.lift(to);
    const transform = [`translate(${from.x - x}px, ${from.y - y}px) scale(${Math.min(from.width / width, 1.6)})`, "none"];
    copy.animate({ transform }, { duration, easing: "ease-out" }).finished.then(end, end);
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
