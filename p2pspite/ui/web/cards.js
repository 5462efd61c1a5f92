// Elements and cards. The page's scripts are joined into one module, in the order that shared_page.py gives.
// Text gets into the page only as text nodes and attributes, so a name can never become markup.

const data = JSON.parse(document.getElementById("data").textContent);
const { words, rules } = data;
const RANKS = "A 2 3 4 5 6 7 8 9 10 J Q K".split(" ");
const UNKNOWN = "?";

const byId = (id) => document.getElementById(id);
const say = (sentence, facts) => sentence.replace(/\{(\w+)\}/g, (_, key) => facts[key]);
const html = (tag, ...rest) => filled(document.createElement(tag), ...rest);
const svg = (tag, ...rest) => filled(document.createElementNS("http://www.w3.org/2000/svg", tag), ...rest);

function filled(element, attributes = {}, ...children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

// A card is "7H" face up, "~7H" face down but known from the seeds, or "?".
const faceOf = (card) => card.replace("~", "");
const isDown = (card) => card === UNKNOWN || card.startsWith("~");
const isWild = (face) => data.wild.includes(face);

// For each step, every pile by its place, bottom first. The replay draws these, and the check compares these.
function tablesOf(game) {
  let table = {};
  return game.steps.map((step) => {
    const changed = Object.entries(step.piles).map(([place, cards]) => [place, cards ? cards.split(" ") : []]);
    return (table = { ...table, ...Object.fromEntries(changed) });
  });
}

// In a hand only a card's left edge shows, and in a side stack only its top edge, so the small suit moves.
function drawCard(card, inHand = false) {
  const picture = svg("svg", { class: "card", viewBox: "0 0 50 70", "aria-hidden": true });
  if (isDown(card)) return filled(picture, { class: "card down" });
  const shape = (id, x, y, size) => svg("use", { href: `#${id}`, x, y, width: size, height: size });
  picture.dataset.card = card;
  picture.classList.toggle("wild", isWild(card));
  if (card === "JK") {
    picture.classList.add("joker");
    return filled(picture, {}, shape("star", 3, 2, 15), shape("star", 18, 35, 29));
  }
  const rank = card.slice(0, -1), suit = card.slice(-1);
  const narrow = rank === "10" ? { x: 1, textLength: 18, lengthAdjust: "spacingAndGlyphs" } : {};
  picture.classList.toggle("red", "HD".includes(suit));
  return filled(
    picture,
    {},
    svg("text", { x: 3.5, y: 15.5, ...narrow }, rank),
    inHand ? shape(suit, 3.5, 20, 12) : shape(suit, 34, 3.5, 12),
    shape(rank === "K" ? "crown" : suit, inHand ? 20 : 11, inHand ? 38 : 29, inHand ? 26 : 28),
  );
}

// For a screen reader: the cards in the order given, and of those that are face down only how many.
function spoken(cards) {
  const names = cards.filter((card) => !isDown(card)).map((card) => words.cards[card]);
  const down = cards.length - names.length;
  return [...names, ...(down ? [words.face_down[down]] : [])].join(words.comma) || words.empty;
}
