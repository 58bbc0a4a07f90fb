// The programs in the menu: the user's own, those that came by link, and the bundled ones.
// Each is saved under a key of its own, so that opening one never costs the text of another.

const PREFIX = "cilog/1/"; // the number is the version of what is stored
const OWN = "program";
const STARTER = `% Write clauses here, and press Load.
% Then, at the prompt:  ask grandparent(ann, Who).

parent(ann, bob).
parent(bob, cai).

grandparent(X, Z) <- parent(X, Y) & parent(Y, Z).
`;

export class Programs {
  #bundled;
  #cannotSave;
  #unsaved = new Map(); // what the browser would not store

  constructor(bundled, cannotSave) {
    this.#bundled = bundled;
    this.#cannotSave = cannotSave;
  }

  /** Return each program's name, topic (if it is bundled), original text and present text. */
  all() {
    return [{ name: OWN, text: STARTER }, ...this.#linked(), ...this.#bundled].map((program) => ({
      ...program,
      isOwn: program.name === OWN,
      original: program.text,
      text: this.#read(`text/${program.name}`) ?? program.text,
    }));
  }

  named(name) {
    return this.all().find((program) => program.name === name);
  }

  get lastOpened() {
    return this.named(this.#read("open"))?.name ?? OWN;
  }

  set lastOpened(name) {
    this.#write("open", name);
  }

  save(name, text) {
    this.#write(`text/${name}`, text === this.named(name).original ? null : text);
  }

  /** Add the text of a link, unless it came before, and return its name. */
  addLinked(text) {
    const linked = this.#linked();
    const name = linked.find((program) => program.text === text)?.name ?? `link${linked.length + 1}`;
    this.#write(`original/${name}`, text);
    return name;
  }

  #linked() {
    const linked = [];
    for (;;) {
      const name = `link${linked.length + 1}`;
      const text = this.#read(`original/${name}`);
      if (text === null) return linked;
      linked.push({ name, text });
    }
  }

  #read(key) {
    if (this.#unsaved.has(key)) return this.#unsaved.get(key);
    try {
      return localStorage.getItem(PREFIX + key);
    } catch {
      return null; // storage is switched off, which the first write will report
    }
  }

  #write(key, value) {
    try {
      if (value === null) localStorage.removeItem(PREFIX + key);
      else localStorage.setItem(PREFIX + key, value);
      this.#unsaved.delete(key);
    } catch {
      this.#unsaved.set(key, value);
      this.#cannotSave();
    }
  }
}
