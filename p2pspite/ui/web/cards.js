// Elements and cards, for the live table and the shared page alike.
// Text gets into a page only as text nodes and attributes, so a name can never become markup.

export const byId = (id) => document.getElementById(id);
export const html = (tag, ...rest) => filled(document.createElement(tag), ...rest);
export const svg = (tag, ...rest) => filled(document.createElementNS("http://www.w3.org/2000/svg", tag), ...rest);

export function filled(element, attributes = {}, ...children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (element.getAttribute(name) !== `${value}`) element.setAttribute(name, value); // even the same costs a layout
  }
  element.append(...children);
  return element;
}

export const remark = ([text, tone, label]) => html("p", { class: tone }, ...(label ? [html("b", {}, label)] : []), text);

// Redraws an element only if what it shows has changed. Says whether it did.
export function redraw(element, facts, children) {
  const drawn = JSON.stringify(facts), changed = element.drawn !== drawn;
  element.drawn = drawn;
  if (changed) element.replaceChildren(...children());
  return changed;
}

// A card is "7H" face up, "~7H" face down but known from the seeds, or "?".
export const UNKNOWN = "?";
export const isDown = (card) => card === UNKNOWN || card.startsWith("~");

// In a hand only a card's left edge shows, and in a side stack only its top edge, so the small suit moves.
export function drawCard(card, wild, inHand = false) {
  const picture = svg("svg", { class: "card", viewBox: "0 0 50 70", "aria-hidden": true });
  if (isDown(card)) return filled(picture, { class: "card down" });
  const shape = (id, x, y, size) => svg("use", { href: `#${id}`, x, y, width: size, height: size });
  picture.dataset.card = card;
  picture.classList.toggle("wild", wild);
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
