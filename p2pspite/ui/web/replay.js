// Stepping through the games, by buttons, slider and keys.
// The place is kept in the address, as #3-120 for step 120 of game 3. So a link, a reload and Back all go there.

const board = new Board(byId("table"));
let game, tables, at, home, flown = 0, noting;

const linkTo = (step) => `#${game.number + 1}-${step + 1}`;

function followAddress() {
  const [number, step] = location.hash.slice(1).split("-").map(Number);
  const wanted = data.games.find((one) => one.number === number - 1) ?? data.games[0];
  clearTimeout(noting);
  if (wanted !== game) {
    [game, tables] = [wanted, tablesOf(wanted)];
    byId("slider").max = tables.length - 1;
    byId("closed").hidden = game.open;
    for (const link of document.querySelectorAll("#games a")) filled(link, { "aria-current": link.hash === linkTo(0) });
    drawReview(game, linkTo);
  }
  home = game.review?.mistakes.find((one) => one.step === step - 1)?.seat ?? data.home;
  at = undefined;
  show(step - 1 || 0);
  if (number) byId("replay").scrollIntoView();
}

function show(wanted) {
  const last = tables.length - 1, was = at;
  at = Math.max(0, Math.min(wanted, last));
  const step = game.steps[at], mistake = game.review?.mistakes.find((one) => one.step <= at && at <= one.end);
  const moved = step.events.filter(({ from, to }) => from && to), isAdvised = mistake?.step === at;
  const place = say(words.step, { number: at + 1, last: last + 1 }), turn = game.turns.findLastIndex((start) => start <= at);
  board.show({
    ...viewOf(tables[at], step, home),
    prompt: mistake ? [isAdvised ? mistake.advice : mistake.told[1], "strong", `${mistake.told[0]} `] : [step.told, "strong", ""],
    news: [[place, "soft", ""]],
    advice: isAdvised ? mistake.better : [],
    recent: isAdvised ? [] : moved.map(({ to }) => to),
    flights: at === was + 1 ? moved.map(({ from, to }) => [++flown, from, to]) : [],
    tools: Object.entries(words.tools).map(([key, label]) => {
      return { key, label, icon: key.endsWith("turn") ? "turn" : "move", off: at === (key.startsWith("next") ? last : 0) };
    }),
  });
  const where = [game.title, turn >= 0 && say(words.turn, { number: turn + 1 }), ...(at === last ? game.after : game.before)];
  byId("where").replaceChildren(...lines(where.filter(Boolean), "span"));
  filled(byId("slider"), { "aria-valuetext": place }).value = at;
  if (byId("every-card").open) spreadPiles(tables[at]);
  markReview(game, at);
}

// Safari allows only a few changes of the address in a second.
function stepTo(wanted) {
  show(wanted);
  clearTimeout(noting);
  noting = setTimeout(() => history.replaceState(null, "", location.href.split("#")[0] + linkTo(at)), 300);
}

const STEPS = {
  first: () => 0,
  "previous-turn": () => game.turns.filter((start) => start < at).pop() ?? 0,
  previous: () => at - 1,
  next: () => at + 1,
  "next-turn": () => game.turns.find((start) => start > at) ?? Infinity,
  last: () => Infinity,
};

function stepBy(name) {
  stepTo(STEPS[name]());
  byId("replay").scrollIntoView({ block: "nearest" });
}

// Left and right work anywhere. The keys that also scroll a page are taken only from the replay's own controls.
function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const turn = event.shiftKey ? "-turn" : "";
  const anywhere = { ArrowLeft: `previous${turn}`, ArrowRight: `next${turn}` };
  const within = { Home: "first", End: "last", PageUp: "previous-turn", PageDown: "next-turn" };
  const step = anywhere[event.key] ?? (byId("replay").contains(event.target) && within[event.key]);
  if (!step) return;
  event.preventDefault();
  stepBy(step);
}

function onClick({ target }) {
  const { press, place } = target.closest("[data-press], [data-place]")?.dataset ?? {};
  if (press) stepBy(press);
  else if (place) filled(byId("every-card"), { open: "" }).scrollIntoView();
  else if (target.closest("a")?.getAttribute("href") === location.hash) followAddress(); // which the browser would not tell of
}

// A page that was saved again from a browser comes with all that was drawn on it, so everything is drawn over.
listValues();
if (data.games.length) {
  byId("no-replay").hidden = true;
  for (const part of document.querySelectorAll(".scripted")) part.hidden = false;
  for (const card of document.querySelectorAll(".flying")) card.remove();
  byId("slider").addEventListener("input", (event) => stepTo(event.target.valueAsNumber));
  byId("every-card").addEventListener("toggle", () => spreadPiles(tables[at]));
  document.addEventListener("click", onClick);
  document.addEventListener("keydown", onKey);
  addEventListener("hashchange", followAddress);
  history.scrollRestoration = "manual";
  followAddress();
  showCheck();
}
