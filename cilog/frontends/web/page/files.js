// The files in the menu: the user's own, a course's, and the bundled ones.

const FIRST_FILE = "program.cil";
const STARTER = `% Write clauses here, and press Load.
% Then, at the prompt:  ask grandparent(ann, Who).

parent(ann, bob).
parent(bob, cai).

grandparent(X, Z) <- parent(X, Y) & parent(Y, Z).
`;
const NAME = /^[\p{L}\p{N}_][\p{L}\p{N}\p{M}_ ().-]{0,99}$/u;

export const isProlog = (name) => /\.(pl|pro|prolog|plt)$/i.test(name);
export const withPlainNewlines = (text) => text.replace(/\r\n?/g, "\n");

/** Return the command that loads a file. */
export function loadCommand(name) {
  const stem = /^([a-z]\w*)\.cil$/.exec(name)?.[1];
  return `load ${stem ?? `'${name.replaceAll("'", "''")}'`}.`;
}

export class Files {
  #given;
  #storage;

  /** A given file has a `name` and `text`, and a `topic` if it is bundled. */
  constructor(given, storage) {
    this.#given = new Map(given.map((file) => [file.name, file]));
    this.#storage = storage;
  }

  /** Return a file, with `isOwn` if it can be removed and `original` if it came with a text. */
  named(name) {
    const given = this.#given.get(name);
    const saved = this.#storage.file(name);
    if (given) return { ...given, original: given.text, text: saved?.text ?? given.text };
    return saved && { ...saved, name, isOwn: true };
  }

  all() {
    const own = this.#storage.names().filter((name) => !this.#given.has(name));
    own.sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
    return [...own, ...this.#given.keys()].map((name) => this.named(name));
  }

  /** Return the files that Python does not have already. */
  forPython() {
    const isNeeded = ({ topic, text, original }) => !topic || text !== original;
    return this.all().filter(isNeeded).map(({ name, topic, text }) => ({ name, topic, text }));
  }

  /** Return the name of the file to open. With none of the user's or a course's, one is made. */
  first() {
    const last = this.#storage.lastOpened;
    const unbundled = this.all().filter(({ topic }) => !topic);
    const file = (last && this.named(last)) || unbundled.find(({ isOwn }) => !isOwn) || unbundled[0];
    return file?.name ?? this.add(FIRST_FILE, STARTER);
  }

  save(name, text) {
    const { isOwn, original } = this.named(name);
    if (isOwn) this.#storage.setFile(name, { text, original });
    else this.#storage.setFile(name, text === original ? null : { text });
  }

  /** Add a file, and return its name, which has a suffix. */
  add(name, text, original) {
    name = this.#checked(name, ".cil");
    this.#storage.setFile(name, { text, original });
    return name;
  }

  rename(old, name) {
    const { text, original } = this.named(old);
    name = this.#checked(name, /\.[^.]*$/.exec(old)[0]);
    const isSaved = this.#storage.setFile(name, { text, original });
    if (isSaved) this.remove(old); // or else the only saved copy would be lost
    return name;
  }

  remove(name) {
    this.#storage.setFile(name, null);
  }

  /** Return a name that is allowed and not in use, as like this one as it can be. */
  freeName(name, from = "") {
    const [, written, suffix = ".cil"] = /^(.*?)(\.\w{1,9})?$/s.exec(name);
    const stem = written.replace(/^[^\p{L}\p{N}]|[^\p{L}\p{N}\p{M} ().-]/gu, "_").slice(0, 80) || "_";
    for (let number = from; ; number = (number || 1) + 1) {
      if (!this.named(stem + number + suffix)) return stem + number + suffix;
    }
  }

  /** Return the name of a file that holds just a link's text, and those of edited copies of it. */
  addLinked({ name, text }) {
    const copies = this.all().filter((file) => file.original === text && (name || file.isOwn));
    const edited = copies.filter((file) => file.text !== text).map((file) => file.name);
    const whole = copies.find((file) => file.text === text)?.name;
    const free = name ? this.freeName(name) : this.freeName("link.cil", 1);
    return { name: whole ?? this.add(free, text, text), edited };
  }

  #checked(name, suffix) {
    name = name.trim();
    if (!NAME.test(name)) {
      throw new Error("A file's name is up to 100 letters, digits, spaces and the marks _ - . ( )");
    }
    if (!/\.\w+$/.test(name)) name += suffix;
    if (this.named(name)) throw new Error(`There is a file called ${name} already. Choose another name.`);
    return name;
  }
}
