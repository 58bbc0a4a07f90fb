// A text area with line numbers. It is the editor until CodeMirror has loaded, and if it cannot.

import { element } from "./dom.js";

export class PlainEditor {
  #area;
  #gutter = element("div", { id: "gutter", ariaHidden: "true" });
  #marked = new Set();

  constructor(sheet, { edited }) {
    this.#area = element("textarea", { id: "editor", wrap: "off", spellcheck: false });
    this.#area.setAttribute("aria-label", "The program's text");
    for (const help of ["autocapitalize", "autocomplete", "autocorrect"]) {
      this.#area.setAttribute(help, "off");
    }
    this.#area.onscroll = () => (this.#gutter.scrollTop = this.#area.scrollTop);
    this.#area.oninput = () => {
      this.mark([]);
      edited(this.text);
    };
    sheet.replaceChildren(this.#gutter, this.#area);
  }

  get text() {
    return this.#area.value;
  }

  get cursor() {
    return this.#area.selectionEnd;
  }

  show({ text }) {
    this.#area.value = text;
    this.#area.setSelectionRange(0, 0);
    this.#area.scrollTo(0, 0);
    this.mark([]);
  }

  mark(problems) {
    this.#marked = new Set(problems.map(({ line }) => line));
    this.#number();
  }

  /** Make an edit as the user would. */
  replace({ from, to, insert }) {
    this.#area.focus();
    this.#area.setRangeText(insert, from, to, "end");
    this.#area.oninput();
  }

  /** Put the cursor at an offset. Nothing is selected, so that typing loses nothing. */
  visit(offset) {
    const area = this.#area;
    const line = area.value.slice(0, offset).split("\n").length;
    area.focus();
    area.setSelectionRange(offset, offset);
    area.scrollTop = line * parseFloat(getComputedStyle(area).lineHeight) - area.clientHeight / 2;
  }

  focus() {
    this.#area.focus();
  }

  #number() {
    const parts = [""];
    const count = this.text.split("\n").length;
    for (let line = 1; line <= count; line++) {
      if (this.#marked.has(line)) parts.push(element("mark", {}, line), "\n");
      else parts[parts.length - 1] += `${line}\n`;
    }
    this.#gutter.replaceChildren(...parts);
    this.#gutter.scrollTop = this.#area.scrollTop;
  }
}
