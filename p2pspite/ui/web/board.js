// The table as a view describes it, for the live game and the shared page alike. It takes no input.
// It runs left to right in every language, as it does in the terminal.

import { byId, drawCard, filled, html, redraw, remark, svg } from "./cards.js";

export const kindOf = (place) => place.split("-")[0];

export class Board {
  constructor(element) {
    Object.assign(this, { element, piles: new Map() });
    new ResizeObserver(() => this.view && this.drawAdvice()).observe(element);
  }

  show(view) {
    const last = this.view;
    this.view = view;
    this.element.hidden = !view;
    if (!view) return redraw(this.element, null, () => []);
    const isNew = redraw(this.element, [Object.keys(view.piles), view.seats.map(({ seat }) => seat)], () => this.layOut());
    this.element.classList.toggle("replay", Boolean(view.advice));
    this.draw();
    const flown = last?.flights.at(-1)?.[0] ?? 0;
    for (const [serial, from, to] of view.flights) if (serial > flown && last && !isNew) this.fly(this.rectOf(from), to);
  }

  get prompt() {
    return this.view.prompt;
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
      svg("svg", { id: "advice", "aria-hidden": true }),
    ];
  }

  draw() {
    const { seats, banner, news, tools, buttons = [] } = this.view, { prompt } = this;
    this.element.classList.toggle("my-turn", Boolean(banner));
    for (const { seat, name, note, moving, out } of seats) {
      const section = filled(byId(`seat-${seat}`), { class: `seat${moving ? " moving" : ""}${out ? " out" : ""}`, "aria-label": name });
      redraw(section.querySelector("h2"), [name, note], () => [html("bdi", {}, name), html("small", { dir: "auto" }, note)]);
    }
    for (const place of this.piles.keys()) this.drawPile(place);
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
    this.drawAdvice();
  }

  drawPile(place, { cards, badge } = this.view.piles[place]) {
    const { view } = this, { label, mark } = view.piles[place], element = this.piles.get(place), kind = kindOf(place);
    const [pictures, count, key] = element.children;
    redraw(pictures, cards, () =>
      cards.map((card, at) => {
        const picture = drawCard(card, view.wild.includes(card), kind === "hand");
        picture.style.setProperty("--at", at);
        picture.style.setProperty("--over", cards.length - 1 - at);
        return picture;
      }),
    );
    element.style.setProperty("--under", cards.length - 1);
    count.textContent = badge;
    count.classList.toggle("rank", kind === "centre");
    if (view.advice) key.textContent = ["centre", "side"].includes(kind) ? Number(place.at(-1)) + 1 : "";
    element.classList.toggle("recent", Boolean(view.recent?.includes(place)));
    filled(element, { "aria-label": label, "data-mark": mark });
  }

  // A better play, as an arrow for each move. Moves between the same two places share one.
  drawAdvice() {
    const { advice = [], piles } = this.view, arrows = new Map(), taken = new Set();
    advice.forEach(([from, to, card], at) => {
      const isHome = !(from in piles), slot = isHome && Object.keys(piles).find((one) => kindOf(one) === "slot" && piles[one].cards[0] === card && !taken.has(one));
      const ends = `${slot || from} ${to}`;
      taken.add(slot);
      arrows.set(ends, [...(arrows.get(ends) ?? []), at + 1]);
    });
    const frame = arrows.size && this.element.getBoundingClientRect();
    const middle = (place) => {
      const { x, y, width, height } = this.topOf(place)?.getBoundingClientRect() ?? this.rectOf(place);
      return [x + width / 2 - frame.x, y + height * 0.62 - frame.y];
    };
    const shapes = [...arrows].map(([ends, numbers]) => {
      const [[x, y], [toX, toY]] = ends.split(" ").map(middle), length = Math.hypot(toX - x, toY - y) - 6;
      const d = `M0 0H${length}m-11 -8l11 8l-11 8`, transform = `translate(${x} ${y}) rotate(${(Math.atan2(toY - y, toX - x) * 180) / Math.PI})`;
      const label = numbers.join(), width = 14 + 7 * label.length;
      const tag = svg("g", {}, svg("rect", { x: x - width / 2, y: y - 10, width, height: 20, rx: 10 }), svg("text", { x, y: y + 5 }, label));
      return [svg("g", { transform, "data-ends": ends }, svg("path", { d, class: "edge" }), svg("path", { d })), tag];
    });
    if (shapes.length || byId("advice").firstChild) byId("advice").replaceChildren(...shapes.map(([arrow]) => arrow), ...shapes.map(([, tag]) => tag));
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
}
