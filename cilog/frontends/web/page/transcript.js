// What the prompt has said. It is drawn once a frame at most, and only its end is kept.

import { element } from "./dom.js";

const MAX_CHARACTERS = 200_000;
const MAX_BLOCKS = 2000;
const BLOCK_CHARACTERS = 5000; // a full block is never laid out again
const PLACE = /^([^:\n<]+):(\d+):(\d+)/;

/** Return the program, line and column with which an error begins, if it does. */
function placeOf(text) {
  const found = PLACE.exec(text);
  return found && { label: found[0], name: found[1], line: +found[2], column: +found[3] };
}

/** A row of a table never wraps. Another line wraps under its second column, or its first. */
function laidOut(line) {
  const columns = [...line.matchAll(/(?<=^ ?| {2})\S/g)].map(({ index }) => index);
  const row = element("div", { className: columns.length > 2 ? "row" : "hanging" }, line);
  row.style.setProperty("--hang", `${columns.at(-1) ?? 0}ch`);
  return row;
}

export class Transcript {
  #element;
  #screen;
  #visit;
  #blocks = [];
  #characters = 0;
  #dropped = [];
  #isCut = false;
  #isDue = false;

  /** `visit` is given the place of an error that the user picks. */
  constructor(log, screen, visit) {
    this.#element = log;
    this.#screen = screen;
    this.#visit = visit;
  }

  add(kind, text) {
    const last = this.#blocks.at(-1);
    const joins = last?.kind === kind && kind !== "error" && kind !== "warning";
    const room = last?.text.endsWith("\n") ? BLOCK_CHARACTERS : 4 * BLOCK_CHARACTERS;
    if (joins && last.text.length < room) {
      last.text += text;
      last.isDrawn = false;
    } else {
      this.#blocks.push({ kind, text });
    }
    this.#grow(text);
  }

  /** Add an element, which counts towards the limit as its text does. */
  addElement(kind, content) {
    this.#blocks.push({ kind: `rich ${kind}`, text: content.textContent, content });
    this.#grow(content.textContent);
  }

  #grow(text) {
    this.#characters += text.length;
    while (this.#isTooLong()) this.#dropFirst();
    if (!this.#isDue) requestAnimationFrame(() => this.#draw());
    this.#isDue = true;
  }

  /** Drop all that there is, as what comes next does not follow on from it. */
  cut() {
    while (this.#blocks.length) this.#dropFirst();
    this.#isCut = true;
  }

  #isTooLong() {
    const count = this.#blocks.length;
    return count > MAX_BLOCKS || (count > 1 && this.#characters > MAX_CHARACTERS);
  }

  #dropFirst() {
    const block = this.#blocks.shift();
    this.#characters -= block.text.length;
    if (block.element) this.#dropped.push(block.element);
    this.#isCut = true;
  }

  #draw() {
    this.#isDue = false;
    for (const dropped of this.#dropped.splice(0)) dropped.remove();
    if (this.#isCut && !this.#element.querySelector(".cut")) {
      const note = { className: "hint cut", textContent: "(Earlier output is not kept.)" };
      this.#element.prepend(element("div", note));
    }
    for (const block of this.#blocks.filter((block) => !block.isDrawn)) {
      block.element ??= this.#element.appendChild(element("div"));
      block.element.className = block.kind;
      block.element.replaceChildren(...this.#content(block));
      block.isDrawn = true;
    }
    this.#screen.scrollTo(0, this.#screen.scrollHeight);
  }

  #content({ kind, text, content }) {
    if (content) return [content];
    if (kind === "line") return text.split(/(?<=\n)/).map(laidOut);
    const place = (kind === "error" || kind === "warning") && placeOf(text);
    if (!place) return [text];
    return [placeLink(place.label, () => this.#visit(place)), text.slice(place.label.length)];
  }
}

export function placeLink(label, visit) {
  const onclick = (event) => {
    event.preventDefault();
    visit();
  };
  return element("a", { href: "", onclick }, label);
}
