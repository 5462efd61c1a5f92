// The table at one step. It runs left to right in every language, as it does in the game.
// The shared page's scripts are joined into one module, in the order that shared_page.py gives.

const data = JSON.parse(document.getElementById("data").textContent);
const { words, rules } = data;
const RANKS = "A 2 3 4 5 6 7 8 9 10 J Q K".split(" ");
const say = (sentence, facts) => sentence.replace(/\{(\w+)\}/g, (_, key) => facts[key]);
const faceOf = (card) => card.replace("~", "");
const isWild = (face) => data.wild.includes(face);

// For each step, every pile by its place, bottom first. The replay draws these, and the check compares these.
function tablesOf(game) {
  let table = {};
  return game.steps.map((step) => {
    const changed = Object.entries(step.piles).map(([place, cards]) => [place, cards ? cards.split(" ") : []]);
    return (table = { ...table, ...Object.fromEntries(changed) });
  });
}

// For a screen reader: the cards in the order given, and of those that are face down only how many.
function spoken(cards) {
  const names = cards.filter((card) => !isDown(card)).map((card) => words.cards[card]);
  const down = cards.length - names.length;
  return [...names, ...(down ? [words.face_down[down]] : [])].join(words.comma) || words.empty;
}

const SIDES = [0, 1, 2, 3];
// How many cards show under the top of a side stack. Four seats have to fit on a phone.
const PEEKS = data.seats.length > 2 && innerWidth < 768 ? 5 - data.seats.length : 3;
const pileAt = (place) => byId("table").querySelector(`[data-place="${place}"]`);
const kindOf = (place) => place.split("-")[0];

function layTable() {
  const pile = (place) => html("div", { class: `pile ${kindOf(place)}`, role: "img", "data-place": place });
  const group = (label, places) =>
    html("div", { class: "group" }, html("small", { dir: "auto", "aria-hidden": true }, label), html("div", {}, ...places.map(pile)));
  const seats = data.seats.map(({ name }, seat) =>
    html(
      "div",
      { class: "seat", id: `seat-${seat}` },
      html("h3", {}, html("bdi", {}, name), html("small", { dir: "auto" })),
      html(
        "div",
        { class: "row" },
        group(words.payoff, [`payoff-${seat}`]),
        group(words.sides, SIDES.map((index) => `side-${seat}-${index}`)),
        group(words.hand, [`hand-${seat}`]),
      ),
    ),
  );
  const centre = html(
    "div",
    { class: "row centre" },
    group(words.stock, ["stock"]),
    group(words.centre, Array.from({ length: rules.centre_stacks }, (_, index) => `centre-${index}`)),
    ...(rules.completed === "aside" ? [group(words.aside, ["aside"])] : []),
  );
  const above = Math.ceil(seats.length / 2);
  byId("table").append(...seats.slice(0, above), centre, ...seats.slice(above));
  byId("table").classList.toggle("crowded", seats.length > 2);
  byId("table").style.setProperty("--peeks", PEEKS);
}

function drawTable(table, step) {
  for (const [place, cards] of Object.entries(table)) drawPile(place, cards);
  data.seats.forEach(({ partner }, seat) => {
    const area = byId(`seat-${seat}`), out = step.out.includes(seat);
    area.classList.toggle("moving", step.seat === seat);
    area.classList.toggle("out", out);
    area.querySelector("h3 small").textContent = out ? words.withdrawn : partner;
  });
  for (const { to, count = 1 } of step.events.filter((event) => event.to)) {
    for (const card of [...pileAt(to).querySelectorAll(".card")].slice(-count)) card.classList.add("fresh");
  }
}

function drawPile(place, cards) {
  const kind = kindOf(place), top = cards.at(-1);
  const seen = cards.slice(-({ hand: cards.length, side: PEEKS + 1 }[kind] ?? 1));
  const pictures = seen.map((card) => drawCard(card, isWild(card), kind === "hand"));
  pictures.forEach((picture, at) => picture.style.setProperty("--at", at));
  let told = spoken([...cards].reverse());
  if (kind === "centre" && top) {
    const rank = RANKS[cards.length - 1];
    told = isWild(top) ? say(words.stands_for, { card: words.cards[top], rank: words.ranks[rank] }) : words.cards[top];
    if (isWild(top)) pictures.push(html("span", { class: "badge rank" }, rank));
  } else if (cards.length > seen.length || (top && kind === "payoff")) {
    pictures.push(html("span", { class: "badge" }, cards.length));
  }
  pileAt(place).replaceChildren(...pictures);
  pileAt(place).setAttribute("aria-label", say(words.pile, { place: words.places[place], cards: told }));
}

// The cards that a step has moved glide from where they were.
function glide(step) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  for (const { from, to } of step.events.filter((event) => event.from && event.to)) {
    const start = pileAt(from).getBoundingClientRect();
    for (const card of pileAt(to).querySelectorAll(".fresh")) {
      const end = card.getBoundingClientRect();
      const transform = [`translate(${start.x - end.x}px, ${start.y - end.y}px)`, "none"];
      card.animate({ transform, zIndex: [1, 1] }, { duration: 240, easing: "ease-out" });
    }
  }
}

// Every pile spread out, top card first, with the face-down cards turned over if the seeds have laid them open.
function spreadPiles(table) {
  const rows = Object.entries(table).filter(([, cards]) => cards.length).flatMap(([place, cards]) => {
    const faces = cards.map(faceOf).reverse(), known = faces.filter((face) => face !== UNKNOWN);
    const row = html("div", { role: "img", dir: "ltr", "aria-label": spoken(known) }, ...known.map((face) => drawCard(face, isWild(face))));
    const rest = words.face_down[faces.length - known.length];
    return [html("dt", {}, words.places[place]), html("dd", { class: "quiet" }, ...(known.length ? [row] : []), rest)];
  });
  byId("piles").replaceChildren(...rows);
}
