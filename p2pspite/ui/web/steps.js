// The match's data, and a step of it as a view for the board.
// The shared page's scripts are joined into one module, in the order that shared_page.py gives.

const data = JSON.parse(document.getElementById("data").textContent);
const { words, rules } = data;
const RANKS = "A 2 3 4 5 6 7 8 9 10 J Q K".split(" ");
const say = (sentence, facts) => sentence.replace(/\{(\w+)\}/g, (_, key) => facts[key]);
const faceOf = (card) => card.replace("~", "");
const isWild = (face) => data.wild.includes(face);
const lines = (sentences, tag = "p") => sentences.map((sentence) => html(tag, {}, sentence));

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

// `home` is the seat at the bottom, whose hand lies in five slots.
function viewOf(table, step, home) {
  const piles = {};
  for (const [place, cards] of Object.entries(table)) {
    if (place !== `hand-${home}`) piles[place] = pileOf(place, cards);
    else for (const at of [0, 1, 2, 3, 4]) piles[`slot-${at}`] = pileOf(place, cards.slice(at, at + 1));
  }
  const seats = data.seats.map((_, at) => (home + 1 + at) % data.seats.length).map((seat) => {
    const out = step.out.includes(seat), isPartner = rules.partners && seat === (home + 2) % 4;
    return { seat, name: data.seats[seat].name, note: out ? words.withdrawn : isPartner ? words.partner : "", moving: step.seat === seat, out };
  });
  return { seats, piles, wild: data.wild };
}

function pileOf(place, cards) {
  const kind = kindOf(place), top = cards.at(-1), rank = RANKS[cards.length - 1];
  const pile = { cards: kind === "side" || kind === "hand" ? cards : cards.slice(-2), badge: "", mark: kind === "centre" ? RANKS[0] : "" };
  let told = spoken(kind === "centre" ? cards.slice(-1) : [...cards].reverse());
  if (kind === "centre" && isWild(top)) {
    told = say(words.stands_for, { card: words.cards[top], rank: words.ranks[rank] });
    pile.badge = rank;
  } else if (["payoff", "stock", "aside"].includes(kind) || (kind === "side" && cards.length > 2)) pile.badge = `${cards.length}`;
  return { ...pile, label: say(words.pile, { place: words.places[place], cards: told }) };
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
