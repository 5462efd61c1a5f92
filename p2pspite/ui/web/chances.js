// The graph of winning chances, and the mistakes. Each team's line goes through the starts of its own turns.

const lines = (sentences, tag = "p") => sentences.map((sentence) => html(tag, {}, sentence));
const across = (game, step) => (100 * step) / Math.max(game.steps.length - 1, 1);
const down = (chance) => 100 * (1 - chance);

function drawReview(game, jump) {
  const { findings = [], turns = [], curves, mistakes } = game.review ?? {};
  byId("reviewed").textContent = data.games.length > 1 ? game.title : "";
  byId("not-judged").hidden = Boolean(game.review);
  byId("findings").replaceChildren(...lines(findings));
  byId("judged").hidden = !turns.length;
  if (!turns.length) return;
  byId("legend").replaceChildren(
    ...curves.map(({ team, name }) => {
      const sample = svg("line", { class: "curve", x1: 2, x2: "100%", y1: "50%", y2: "50%" });
      return html("li", { class: `team-${team}` }, svg("svg", { "aria-hidden": true }, sample), name);
    }),
  );
  byId("graph").replaceChildren(drawGraph(game, jump));
  byId("chances").replaceChildren(...lines(turns, "li"));
  byId("no-mistakes").hidden = mistakes.length > 0;
  byId("mistakes").replaceChildren(
    ...mistakes.map(({ step, team, told }) => {
      const button = html("button", {}, ...lines(told, "span"));
      button.addEventListener("click", () => jump(step));
      return html("li", { class: `team-${team}` }, button);
    }),
  );
}

// Only the curves are stretched to the page's width. The rest is placed in per cent, and keeps its shape.
function drawGraph(game, jump) {
  const { curves, mistakes } = game.review;
  const grid = Object.entries(words.scale).flatMap(([percent, label]) => {
    const y = `${100 - percent}%`;
    return [svg("line", { class: "grid", x2: "100%", y1: y, y2: y }), svg("text", { x: -8, y, dy: 4 }, label)];
  });
  const drawn = curves.map(({ team, points }) =>
    svg("polyline", {
      class: `curve team-${team}`,
      points: points.map(([step, chance]) => `${across(game, step)},${down(chance)}`).join(" "),
    }),
  );
  const slips = mistakes.map(({ step, team, chance }, index) => {
    const x = `${across(game, step)}%`, y = `${down(chance)}%`;
    const dot = svg("circle", { class: "slip", cx: x, cy: y, r: 11 });
    return svg("g", { class: `team-${team}`, "data-step": step }, dot, svg("text", { class: "number", x, y, dy: 4 }, index + 1));
  });
  const graph = svg(
    "svg",
    {},
    svg("rect", { width: "100%", height: "100%", fill: "transparent" }),
    ...grid,
    svg("line", { id: "cursor", class: "cursor", y2: "100%" }),
    svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", overflow: "visible" }, ...drawn),
    ...slips,
  );
  graph.addEventListener("click", (event) => {
    const { x, width } = graph.getBoundingClientRect(), slip = event.target.closest("[data-step]");
    jump(slip ? Number(slip.dataset.step) : Math.round(((event.clientX - x) / width) * (game.steps.length - 1)));
  });
  return graph;
}

function markReview(game, at) {
  const x = `${across(game, at)}%`;
  if (byId("cursor")) filled(byId("cursor"), { x1: x, x2: x });
  const told = game.review?.mistakes.find(({ step, end }) => step <= at && at <= end)?.told ?? [];
  if (byId("remark").textContent !== told.join("")) byId("remark").replaceChildren(...lines(told, "span"));
}
