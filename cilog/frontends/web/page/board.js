// A game's board. Each click keeps the moves that involve that square, until one is left.

import { button, element } from "./dom.js";

export class Board {
  element = element("table", { className: "board" });
  #squares = new Map(); // the buttons, by "row,column"
  #moves;
  #play;
  #picked = [];

  /** Each move has its `reply` and its `squares`. With labels, they are row 0 and column 0. */
  constructor({ rows, isLabelled, moves }, play) {
    this.#moves = moves.map((move) => ({ ...move, squares: move.squares.map(String) }));
    this.#play = play;
    rows.forEach((texts, row) => {
      const cells = texts.map((text, column) => {
        if (isLabelled && !(row && column)) return element("th", {}, text);
        const key = `${row},${column}`;
        const name = isLabelled ? rows[0][column] + texts[0] : `row ${row + 1}, column ${column + 1}`;
        const square = button(text === "." ? "" : text, () => this.#pick(key));
        square.setAttribute("aria-label", `${name}: ${text === "." ? "empty" : text}`);
        this.#squares.set(key, square);
        return element("td", {}, square);
      });
      this.element.append(element("tr", {}, ...cells));
    });
    this.enable(false);
  }

  enable(isEnabled) {
    this.#picked = [];
    this.#draw(isEnabled ? this.#moves : []);
  }

  #movesWith(keys) {
    return this.#moves.filter(({ squares }) => keys.every((key) => squares.includes(key)));
  }

  #pick(key) {
    if (this.#picked.includes(key)) return this.enable(true);
    this.#picked = this.#movesWith([...this.#picked, key]).length ? [...this.#picked, key] : [key];
    const left = this.#movesWith(this.#picked);
    if (left.length === 1) this.#play(left[0].reply);
    else this.#draw(this.#moves);
  }

  #draw(moves) {
    const live = new Set(moves.flatMap(({ squares }) => squares));
    const offered = new Set(this.#movesWith(this.#picked).flatMap(({ squares }) => squares));
    for (const [key, square] of this.#squares) {
      square.disabled = !live.has(key);
      square.classList.toggle("offered", live.has(key) && offered.has(key));
      square.setAttribute("aria-pressed", this.#picked.includes(key));
    }
  }
}
