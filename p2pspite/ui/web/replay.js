// Stepping through the games, by buttons, slider and keys; and the button that starts the check.

let game, tables, at;

function openGame(index) {
  game = data.games[index];
  tables = tablesOf(game);
  byId("slider").max = tables.length - 1;
  byId("closed").hidden = game.open;
  drawReview(game, jump);
  at = undefined;
  show(0);
}

function show(wanted) {
  const last = tables.length - 1, was = at;
  at = Math.max(0, Math.min(wanted, last));
  if (at === was) return;
  const step = game.steps[at], place = say(words.step, { number: at + 1, last: last + 1 });
  drawTable(tables[at], step);
  if (at === was + 1) glide(step);
  if (byId("every-card").open) spreadPiles(tables[at]);
  markReview(game, at);
  byId("caption").replaceChildren(html("span", { class: "quiet" }, place), " ", step.told);
  byId("slider").value = at;
  byId("slider").setAttribute("aria-valuetext", place);
  // A button that was really disabled would lose the keyboard's focus.
  for (const button of document.querySelectorAll(".buttons button")) {
    button.setAttribute("aria-disabled", at === (button.classList.contains("back") ? 0 : last));
  }
}

function jump(step) {
  show(step);
  byId("next").focus({ preventScroll: true });
  byId("table").scrollIntoView();
}

// The controls stick to the foot of the window, where they may cover the very cards that they move.
function stepBy(name) {
  show(STEPS[name]());
  const table = byId("table").getBoundingClientRect();
  const covered = table.bottom - byId("controls").getBoundingClientRect().top;
  scrollBy(0, Math.max(0, Math.min(covered, table.top)));
}

const STEPS = {
  first: () => 0,
  "previous-turn": () => game.turns.filter((start) => start < at).pop() ?? 0,
  previous: () => at - 1,
  next: () => at + 1,
  "next-turn": () => game.turns.find((start) => start > at) ?? Infinity,
  last: () => Infinity,
};

// Left and right work anywhere. The keys that also scroll a page are taken only from the replay's own controls.
function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target === byId("game")) return;
  const turn = event.shiftKey ? "-turn" : "";
  const anywhere = { ArrowLeft: `previous${turn}`, ArrowRight: `next${turn}` };
  const within = { Home: "first", End: "last", PageUp: "previous-turn", PageDown: "next-turn" };
  const step = anywhere[event.key] ?? (byId("controls").contains(event.target) && within[event.key]);
  if (!step) return;
  event.preventDefault();
  stepBy(step);
}

async function onCheck() {
  const report = byId("checked");
  filled(report, { class: "" }).replaceChildren(...lines([words.checking]));
  const [found, told] = await checkMatch();
  filled(report, { class: `verdict ${found}` }).replaceChildren(...lines([words.found[found], ...told]));
}

listValues();
if (data.games.length) {
  layTable();
  byId("game").append(...data.games.map(({ title }) => html("option", {}, title)));
  byId("game").hidden = data.games.length < 2;
  byId("game").addEventListener("change", (event) => openGame(event.target.selectedIndex));
  byId("slider").addEventListener("input", (event) => show(event.target.valueAsNumber));
  byId("every-card").addEventListener("toggle", () => spreadPiles(tables[at]));
  for (const name of Object.keys(STEPS)) byId(name).addEventListener("click", () => stepBy(name));
  document.addEventListener("keydown", onKey);
  byId("check").addEventListener("click", onCheck);
  openGame(0);
  byId("no-replay").hidden = true;
  byId("replay").hidden = byId("review").hidden = byId("checking").hidden = false;
}
