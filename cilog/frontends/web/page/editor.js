// A text area with line numbers, on which the lines with errors are marked.

export class Editor {
  #area;
  #gutter;
  #marked = new Set();

  constructor(area, gutter, edited) {
    this.#area = area;
    this.#gutter = gutter;
    area.addEventListener("scroll", () => (gutter.scrollTop = area.scrollTop));
    area.addEventListener("input", () => {
      this.unmark();
      edited(area.value);
    });
  }

  show(text) {
    this.#area.value = text;
    this.#area.setSelectionRange(0, 0);
    this.#area.scrollTo(0, 0);
    this.unmark();
  }

  mark(line) {
    this.#marked.add(line);
    this.#number();
  }

  unmark() {
    this.#marked.clear();
    this.#number();
  }

  /** Put the cursor at a line and column, which count from 1. */
  visit(line, column) {
    const area = this.#area;
    const before = area.value.split("\n").slice(0, line - 1);
    const offset = before.reduce((sum, text) => sum + text.length + 1, column - 1);
    area.focus();
    area.setSelectionRange(offset, offset + 1);
    area.scrollTop = line * parseFloat(getComputedStyle(area).lineHeight) - area.clientHeight / 2;
  }

  #number() {
    const parts = [""];
    const count = this.#area.value.split("\n").length;
    for (let line = 1; line <= count; line++) {
      if (this.#marked.has(line)) {
        parts.push(Object.assign(document.createElement("mark"), { textContent: line }), "\n");
      } else {
        parts[parts.length - 1] += `${line}\n`;
      }
    }
    this.#gutter.replaceChildren(...parts);
    this.#gutter.scrollTop = this.#area.scrollTop;
  }
}
