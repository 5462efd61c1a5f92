// Each view that comes is the whole of what there is to show.

import { byId, filled } from "../cards.js";
import { Sheet } from "./sheet.js";
import { Table } from "./table.js";
import { Wire } from "./wire.js";

const send = (message) => wire.send(message);
const table = new Table(byId("table"), send), sheet = new Sheet(byId("sheet"), send), trouble = byId("trouble");
let hasLeft = false;

function show(view, isBehind) {
  filled(document.documentElement, { lang: view.lang, dir: view.dir });
  document.documentElement.classList.toggle("large", view.large);
  document.title = view.table?.title ?? byId("game").textContent;
  hasLeft = view.left;
  table.show(view.table, isBehind);
  sheet.show(view.sheet, view.words, !view.table);
}

function note(state) {
  if (state === "refused") show({ lang: trouble.lang, dir: trouble.dir, large: false });
  trouble.className = state;
  if (state === "open" || (state === "lost" && hasLeft)) trouble.close();
  else if (!trouble.open) trouble.showModal();
}

Object.assign(trouble, { lang: document.documentElement.lang, dir: document.documentElement.dir });
trouble.addEventListener("cancel", (event) => event.preventDefault());
addEventListener("hashchange", () => location.reload()); // a new link, opened in this tab
const wire = new Wire(show, note);
