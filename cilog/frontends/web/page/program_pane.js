// The open file: its editor, its place in the menu, its problems, and whether it is loaded.

import { element, part } from "./dom.js";
import { PlainEditor } from "./plain_editor.js";
import { drawProblems } from "./problems.js";

const PAUSE_MS = 400; // in typing, before the text is checked
const MAX_CHECKED_CHARACTERS = 200_000;
const STANDINGS = {
  absent: "○ Not loaded",
  edited: "▲ Edited since it was loaded",
  whole: "✓ Loaded",
  required: "✓ Loaded by another file",
  partial: "◐ Loaded, then partly replaced",
  replaced: "○ Loaded, then replaced",
};

export class ProgramPane {
  #files;
  #storage;
  #python;
  #changed;
  #listener;
  #timer;
  #loaded = [];
  editor;
  name;

  /** `changed` is called when the open file, or what is loaded, is no longer the same. */
  constructor(files, storage, python, changed) {
    this.#files = files;
    this.#storage = storage;
    this.#python = python;
    this.#changed = changed;
    this.#listener = {
      edited: (text) => this.#edited(text),
      names: () => this.#ask("names"),
      help: (word) => this.#ask("help", word),
    };
    this.editor = new PlainEditor(part("sheet"), this.#listener);
    part("menu").onchange = () => this.open(part("menu").value);
  }

  get file() {
    return this.#files.named(this.name);
  }

  /** Change to CodeMirror. If that throws, the plain editor stays. */
  async upgrade() {
    const { CodeEditor } = await import("./code_editor.js");
    const cursor = part("sheet").contains(document.activeElement) ? this.editor.cursor : null;
    this.editor = new CodeEditor(part("sheet"), this.#listener);
    this.#show();
    if (cursor !== null) this.editor.visit(cursor);
  }

  open(name) {
    this.#storage.lastOpened = this.name = name;
    this.#show();
  }

  /** Take in what another tab has saved, or the next key here would write over its work. */
  catchUp() {
    if (!this.file) this.name = this.#files.first();
    if (this.file.text === this.editor.text) this.#draw();
    else this.#show();
  }

  /** Go to a line and column, which count characters from 1. */
  visit({ line, column = 1 }) {
    const lines = this.editor.text.split("\n").slice(0, line);
    const before = [...lines.pop()].slice(0, column - 1).join("");
    this.editor.visit([...lines, before].join("\n").length);
  }

  /** Take the `name`, `text` and `standing` of each file that was loaded. */
  set loaded(loaded) {
    this.#loaded = loaded;
    this.#draw();
  }

  /** The files whose old clauses are what a query would use. */
  get stale() {
    const inUse = this.#loaded.filter(({ standing }) => standing !== "replaced");
    const isStale = ({ name, text }) => (this.#files.named(name)?.text ?? text) !== text;
    return [...new Set(inUse.filter(isStale).map(({ name }) => name))];
  }

  #ask(topic, ...rest) {
    return this.#python.consult(topic, [this.name, this.editor.text, ...rest], this.#files.forPython());
  }

  #show() {
    this.editor.show(this.file);
    this.#checkSoon();
    this.#draw();
  }

  #edited(text) {
    this.#files.save(this.name, text);
    this.#checkSoon();
    this.#draw();
  }

  #checkSoon() {
    for (const fix of part("problems").querySelectorAll("button")) fix.disabled = true;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#check(), PAUSE_MS);
  }

  async #check() {
    const { name, editor } = this;
    const { text, topic, original } = this.file;
    const isWanted = text.length <= MAX_CHECKED_CHARACTERS && !(topic && text === original);
    const problems = (isWanted && (await this.#ask("problems"))) || [];
    if (name !== this.name || editor !== this.editor || text !== editor.text) return;
    editor.mark(problems);
    drawProblems(part("problems"), problems, editor);
  }

  #draw() {
    const groups = new Map();
    for (const { name, topic, isOwn, text, original = text } of this.#files.all()) {
      const label = topic ?? (isOwn ? "yours" : "this course");
      if (!groups.has(label)) groups.set(label, element("optgroup", { label }));
      groups.get(label).append(new Option(text === original ? name : `${name} (edited)`, name));
    }
    part("menu").replaceChildren(...groups.values());
    part("menu").value = this.name;

    const loaded = this.#loaded.findLast(({ name }) => name === this.name);
    const standing = this.stale.includes(this.name) ? "edited" : (loaded?.standing ?? "absent");
    Object.assign(part("standing"), { className: standing, textContent: STANDINGS[standing] });
    this.#changed();
  }
}
