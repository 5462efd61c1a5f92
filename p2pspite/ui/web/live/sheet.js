// A sheet: over the table, or in its place. Its rows keep their elements, so that typing outlasts a new view.

import { drawCard, filled, html, redraw, remark, svg } from "../cards.js";

export class Sheet {
  constructor(dialog, send) {
    Object.assign(this, { dialog, tell: send, rows: new Map() });
    [this.head, this.body, this.list] = [html("header"), html("div", { class: "words" }), html("div", { class: "rows" })];
    this.alerts = html("div", { class: "alerts", role: "status" });
    this.scroller = html("div", { class: "scroller", tabindex: -1 }, this.body, this.alerts, this.list);
    dialog.append(this.head, this.scroller);
    dialog.addEventListener("cancel", (event) => (event.preventDefault(), this.send({ back: true })));
    dialog.addEventListener("close", () => this.sheet && dialog.showModal()); // a second Escape cannot be refused
    dialog.addEventListener("click", ({ target }) => target === dialog && !this.isAlone && this.send({ back: true }));
  }

  send(message) {
    for (const row of this.rows.values()) row.flush?.();
    this.tell({ sheet: this.sheet.name, ...message });
  }

  show(sheet, words, isAlone) {
    const isNew = sheet?.name !== this.sheet?.name;
    Object.assign(this, { sheet, words, isAlone });
    if (!sheet) return this.dialog.close();
    if (isNew) this.rows.clear();
    this.dialog.dataset.name = sheet.name.split(" ")[0];
    this.dialog.classList.toggle("alone", isAlone);
    const { title, headline, logo, closes, lines, stacks, link, file, alerts } = sheet;
    redraw(this.head, [title, closes, words], () => this.drawHead());
    const grew = redraw(this.body, [headline, logo, lines, stacks, link, file?.[0], sheet.to_copy], () => this.drawWords());
    redraw(this.alerts, alerts, () => alerts.map(remark));
    this.drawRows();
    if (!this.dialog.open) this.dialog.showModal();
    if (isNew) (this.rows.get(sheet.at)?.control ?? this.scroller).focus({ preventScroll: true });
    if (isNew || (grew && sheet.from_end)) this.scroller.scrollTop = sheet.from_end ? this.scroller.scrollHeight : 0;
  }

  drawHead() {
    const close = html("button", { class: "close", "data-key": "close", "aria-label": this.words.close }, "×");
    close.addEventListener("click", () => this.send({ back: true }));
    return [html("h1", { id: "sheet-title" }, this.sheet.title), ...(this.sheet.closes ? [close] : [])];
  }

  drawWords() {
    const { headline, logo, lines, stacks, link, code, file } = this.sheet, parts = [];
    if (logo) parts.push(html("div", { class: "logo", dir: "ltr" }, ...["AS", "2H", "KC", "4D", "5S"].map((card) => drawCard(card, card === "KC"))));
    if (headline) parts.push(html("p", { class: "headline", dir: "auto" }, headline));
    if (link) {
      const d = code.flatMap((row, y) => [...row].map((dark, x) => (dark === "1" ? `M${x} ${y}h1v1h-1z` : ""))).join("");
      const facts = { class: "code", role: "img", "aria-label": this.words.code, viewBox: `0 0 ${code.length} ${code.length}` };
      parts.push(svg("svg", facts, svg("path", { d })), html("p", { class: "link", dir: "ltr" }, link));
    }
    parts.push(...lines.map(remark));
    for (const [label, cards, told] of stacks) {
      const row = html("div", { class: "spread", role: "img", "aria-label": told, dir: "ltr" }, ...cards.map((card) => drawCard(card, false)));
      parts.push(html("h2", {}, label), cards.length ? row : html("p", { class: "soft" }, told));
    }
    if (this.sheet.to_copy && navigator.clipboard) {
      const copy = html("button", { class: "row action copy", "data-key": "copy" }, this.words.copy);
      copy.addEventListener("click", () => navigator.clipboard.writeText(this.sheet.to_copy).then(() => (copy.textContent = this.words.copied)));
      parts.push(copy);
    }
    if (file) {
      const href = URL.createObjectURL(new Blob([file[1]], { type: "text/html" }));
      parts.push(html("a", { class: "row action", href, download: file[0] }, this.words.save));
    }
    return parts;
  }

  drawRows() {
    const rows = new Map(this.sheet.rows.map((row) => [row.key, this.rows.get(row.key) ?? this[row.kind](row)]));
    const elements = [...rows.values()].map(({ element }) => element);
    for (const old of [...this.list.children]) if (!elements.includes(old)) old.remove();
    elements.forEach((element, at) => this.list.children[at] === element || this.list.insertBefore(element, this.list.children[at] ?? null));
    this.rows = rows;
    for (const facts of this.sheet.rows) {
      const { label, control, update } = rows.get(facts.key);
      redraw(label, [facts.label, facts.about], () => [facts.label, ...(facts.about ? [html("small", {}, facts.about)] : [])]);
      control.dataset.key = facts.key;
      update(facts);
    }
  }

  action({ key }) {
    const label = html("span"), detail = html("span", { class: "detail" });
    const control = html("button", { class: "row action" }, label, detail);
    // The second half of a double click would fall on the next sheet.
    control.addEventListener("click", ({ detail: clicks }) => (clicks < 2 || key !== "yes") && this.send({ key }));
    return { element: control, label, control, update: (facts) => (detail.textContent = facts.detail) };
  }

  switch({ key }) {
    const control = html("input", { type: "checkbox", role: "switch" });
    control.addEventListener("change", () => this.send({ key, value: control.checked ? 0 : 1 }));
    return labelled(control, ({ value }) => (control.checked = value));
  }

  choice({ key }) {
    const control = html("select");
    control.addEventListener("change", () => this.send({ key, value: control.selectedIndex }));
    return labelled(control, ({ options, value }) => {
      redraw(control, options, () => options.map((option) => html("option", {}, option)));
      control.selectedIndex = value;
    });
  }

  text({ key, secret, submits }) {
    const control = html("input", { type: secret ? "password" : "text", dir: "auto", maxlength: 2000, autocomplete: "off" });
    const sheet = this.sheet.name;
    let isEdited = false, told;
    const tell = (submit) => {
      if (isEdited || submit) this.tell({ sheet, key, value: control.value, submit });
      isEdited = false;
      told = undefined;
    };
    if (key !== "say") filled(control, { autocapitalize: key.startsWith("name") ? "words" : "off", autocorrect: "off", spellcheck: false });
    control.addEventListener("input", () => (isEdited = true));
    control.addEventListener("change", () => tell(false));
    const row = labelled(control, ({ value, blank }) => {
      control.placeholder = blank;
      if (!isEdited && value !== told) control.value = told = value;
    });
    const form = html("form", { class: "typed" }, row.element, ...(submits ? [html("button", { class: "submit" }, this.words.submit)] : []));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      for (const other of this.rows.values()) other.flush?.();
      tell(true);
      if (key === "say") control.value = "";
    });
    return { ...row, element: form, flush: () => isEdited && tell(false) };
  }
}

function labelled(control, update) {
  const label = html("span");
  return { element: html("label", { class: "row" }, label, control), label, control, update };
}
