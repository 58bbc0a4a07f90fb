// The words beside a picture. They come from the user's program, so they are only ever set as text.

const SVG = "http://www.w3.org/2000/svg";

function add(parent, tag, text = "", className = "") {
  const element = parent.appendChild(Object.assign(document.createElement(tag), { className }));
  // A browser would break a line inside alpha=-inf or x->y, which are at the odd places here.
  text.split(/(?<=^|\s)(\S{1,12}-\S{1,12})(?=\s|$)/).forEach((part, place) => {
    element.append(place % 2 ? Object.assign(document.createElement("span"), { textContent: part }) : part);
  });
  return element;
}

class Panel {
  constructor(section, script, camera) {
    this.text = section.querySelector(".text");
    this.lit = section.querySelector(".lit");
    this.script = script;
    this.camera = camera;
  }

  show(number) {
    const step = this.script.steps[number - 1];
    const hadFocus = this.text.contains(document.activeElement);
    this.text.replaceChildren();
    this.light(null);
    if (step.text) add(this.text, "p", step.text, "now");
    if (step.rows.length) this.tabulate(step);
    this.text.scrollTop = 0;
    if (hadFocus) this.text.querySelector("tr[tabindex]")?.focus({ preventScroll: true });
  }

  tabulate({ headings, rows }) {
    const table = add(this.text, "table");
    if (headings.some(Boolean)) {
      const head = add(add(table, "thead"), "tr");
      for (const heading of headings) add(head, "th", heading);
    }
    const body = add(table, "tbody");
    for (const [number, mark] of rows) {
      const { cells, way } = this.script.rows[number];
      const row = add(body, "tr", "", mark);
      for (const cell of cells) add(row, "td", cell, cell.length > 8 ? "long" : "");
      if (cells.length < headings.length) row.lastChild.colSpan = headings.length - cells.length + 1;
      if (way === null) continue;
      row.tabIndex = body.querySelector("[tabindex]") ? -1 : 0; // Up and Down reach the others
      row.addEventListener("pointerenter", () => this.light(way));
      row.addEventListener("pointerleave", () => row === document.activeElement || this.light(null));
      row.addEventListener("focus", () => this.light(way, true));
      row.addEventListener("blur", () => this.light(null));
      row.addEventListener("keydown", (event) => this.walk(event, row));
    }
  }

  walk(event, row) {
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (event.key === "Escape") row.blur();
    if (!by || event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
    const rows = [...this.text.querySelectorAll("tr[tabindex]")];
    rows[rows.indexOf(row) + by]?.focus();
  }

  // Lights the way from the root to a node, or with null nothing.
  light(number, isFollowed = false) {
    this.lit.replaceChildren();
    const draw = (tag, attributes) => {
      const shape = this.lit.appendChild(document.createElementNS(SVG, tag));
      for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
    };
    const tip = this.script.ways[number];
    for (let way = tip; way; way = this.script.ways[way.from]) {
      if (way.line) draw("polyline", { points: way.line });
      if (!way.box) continue;
      const [x, y, width, height] = way.box;
      draw("rect", { x, y, width, height, rx: 8 });
    }
    if (isFollowed && tip?.box) this.camera.follow([tip.box]);
  }
}
