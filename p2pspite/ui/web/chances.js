// The graph of winning chances, and the mistakes. Each team has a band, and the bands together fill the height.

const across = (game, step) => (100 * step) / Math.max(game.steps.length - 1, 1);

function drawReview(game, linkTo) {
  const { findings = [], turns = [], teams, mistakes } = game.review ?? {};
  byId("reviewed").textContent = data.games.length > 1 ? game.title : "";
  byId("not-judged").hidden = Boolean(game.review);
  byId("findings").replaceChildren(...lines(findings));
  byId("judged").hidden = !turns.length;
  if (!turns.length) return;
  byId("legend").replaceChildren(...teams.map(({ team, name }) => html("li", { class: `team-${team}` }, name)));
  byId("graph").replaceChildren(drawGraph(game, linkTo));
  byId("chances").replaceChildren(...lines(turns, "li"));
  byId("no-mistakes").hidden = mistakes.length > 0;
  byId("mistakes").replaceChildren(
    ...[...new Set(mistakes.map(({ seat }) => seat))].flatMap((seat) => {
      const own = mistakes.filter((one) => one.seat === seat);
      const items = own.map(({ step, told }) => html("li", {}, html("a", { href: linkTo(step) }, ...lines(told, "span"))));
      return [html("h3", {}, say(words.mistakes, data.seats[seat])), html("ol", { class: `team-${own[0].team}` }, ...items)];
    }),
  );
}

// Only the bands are stretched to the page's width. The rest is placed in per cent, and keeps its shape.
function drawGraph(game, linkTo) {
  const { teams, points, mistakes } = game.review;
  const edge = (count) => points.map(([step, shares]) => `${across(game, step)},${100 * shares.slice(0, count).reduce((sum, one) => sum + one, 0)}`);
  const bands = teams.map(({ team }, at) => svg("polygon", { class: `band team-${team}`, points: [...edge(at), ...edge(at + 1).reverse()].join(" ") }));
  // Each team's marks have a row of their own, and its turns lie apart, so none covers another.
  const marks = mistakes.map(({ step, team }) => {
    const row = teams.findIndex((one) => one.team === team);
    return svg("rect", { class: `slip team-${team}`, x: `${across(game, step)}%`, y: "100%", width: 4, height: 10, transform: `translate(-2 ${4 + 12 * row})`, "data-step": step });
  });
  const graph = svg(
    "svg",
    { "aria-hidden": true },
    svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, ...bands),
    svg("line", { class: "grid", x2: "100%", y1: "50%", y2: "50%" }),
    svg("line", { id: "cursor", y2: "100%" }),
    ...marks,
  );
  byId("graph").style.setProperty("--rows", teams.length);
  graph.addEventListener("click", ({ clientX, target }) => {
    const { x, width } = byId("graph").getBoundingClientRect();
    location.hash = linkTo(Number(target.dataset.step ?? Math.round(((clientX - x) / width) * (game.steps.length - 1))));
    byId("replay").scrollIntoView();
  });
  return graph;
}

function markReview(game, at) {
  const x = `${across(game, at)}%`;
  if (byId("cursor")) filled(byId("cursor"), { x1: x, x2: x });
}
