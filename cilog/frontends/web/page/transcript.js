// What the prompt has said. It is drawn once a frame at most, and only its end is kept.

const MAX_CHARACTERS = 200_000;
const MAX_BLOCKS = 2000;
const BLOCK_CHARACTERS = 5000; // a full block is never laid out again
const PLACE = /^(\w+)\.cil:(\d+):(\d+)/;

/** Return the program, line and column with which an error begins, if it does. */
export function placeOf(text) {
  const found = PLACE.exec(text);
  return found && { label: found[0], name: found[1], line: +found[2], column: +found[3] };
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
  constructor(element, screen, visit) {
    this.#element = element;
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
    const { text, element } = this.#blocks.shift();
    this.#characters -= text.length;
    if (element) this.#dropped.push(element);
    this.#isCut = true;
  }

  #draw() {
    this.#isDue = false;
    for (const element of this.#dropped.splice(0)) element.remove();
    if (this.#isCut && !this.#element.querySelector(".cut")) {
      const note = { className: "hint cut", textContent: "(Earlier output is not kept.)" };
      this.#element.prepend(Object.assign(document.createElement("div"), note));
    }
    for (const block of this.#blocks.filter((block) => !block.isDrawn)) {
      block.element ??= this.#element.appendChild(document.createElement("div"));
      block.element.className = block.kind;
      block.element.replaceChildren(...this.#content(block));
      block.isDrawn = true;
    }
    this.#screen.scrollTo(0, this.#screen.scrollHeight);
  }

  #content({ kind, text }) {
    const place = (kind === "error" || kind === "warning") && placeOf(text);
    if (!place) return [text];
    const link = Object.assign(document.createElement("a"), { href: "", textContent: place.label });
    link.onclick = (event) => {
      event.preventDefault();
      this.#visit(place);
    };
    return [link, text.slice(place.label.length)];
  }
}
