// What the browser keeps. Each file has a key of its own, so saving one never costs another's text.
// Version 1 is read wherever version 2 says nothing, and is never written.

const PREFIX = "cilog/2/"; // the number is the version of what is stored
const FIRST = "cilog/1/";
const REMOVED = "null";

export class Storage {
  #prefix;
  #cannotSave;
  #unsaved = new Map(); // what the browser would not store

  /** Sites on one host share its storage, so a course keeps its files under its `scope`. */
  constructor(scope, cannotSave) {
    this.#prefix = PREFIX + (scope ? `course/${encodeURIComponent(scope)}/` : "");
    this.#cannotSave = cannotSave;
  }

  names() {
    const files = `${this.#prefix}file/`;
    const names = this.#keys().flatMap((key) => {
      if (key.startsWith(files)) return [key.slice(files.length)];
      const old = /^cilog\/1\/(?:text|original)\/(.+)/.exec(key);
      return old ? [`${old[1]}.cil`] : [];
    });
    return [...new Set(names)].filter((name) => this.file(name));
  }

  /** Return a file's saved `text`, if any, and its `original` if it came by link. */
  file(name) {
    const saved = this.#read(`${this.#prefix}file/${name}`);
    if (saved !== null) return parsed(saved);
    if (!name.endsWith(".cil")) return null;
    const [text, original] = ["text", "original"].map(
      (kind) => this.#read(`${FIRST}${kind}/${name.slice(0, -".cil".length)}`) ?? undefined,
    );
    return (text ?? original) === undefined ? null : { text: text ?? original, original };
  }

  /** Save a file, or with null remove it. Return whether the browser took it. */
  setFile(name, file) {
    return this.#write(`${this.#prefix}file/${name}`, file ? JSON.stringify(file) : REMOVED);
  }

  get lastOpened() {
    const old = this.#read(`${FIRST}open`);
    return this.#read(`${this.#prefix}open`) ?? (old && `${old}.cil`);
  }

  set lastOpened(name) {
    this.#write(`${this.#prefix}open`, name);
  }

  #keys() {
    try {
      return [...this.#unsaved.keys(), ...Object.keys(localStorage)];
    } catch {
      return [...this.#unsaved.keys()];
    }
  }

  #read(key) {
    if (this.#unsaved.has(key)) return this.#unsaved.get(key);
    try {
      return localStorage.getItem(key);
    } catch {
      return null; // storage is switched off, which the first write will report
    }
  }

  #write(key, value) {
    try {
      localStorage.setItem(key, value);
      this.#unsaved.delete(key);
      return true;
    } catch {
      this.#unsaved.set(key, value);
      this.#cannotSave();
      return false;
    }
  }
}

/** A record that is damaged is still shown, as the file's text. */
function parsed(saved) {
  try {
    const file = JSON.parse(saved);
    if (file === null || typeof file.text === "string") return file;
  } catch {}
  return { text: saved };
}
