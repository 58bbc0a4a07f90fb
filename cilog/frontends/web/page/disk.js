// Python's file system, which the worker keeps in step with the page's files.

export const PACKAGES = "/packages";
export const HOME = "/home/pyodide";
const WRITABLE = [HOME, "/tmp"];

export class Disk {
  #system;
  #placed = new Map(); // the text of each of the page's files, by path
  #originals = new Map(); // of the bundled programs that were edited
  #known = new Map(); // the time and size of each file that has been seen

  constructor(system) {
    this.#system = system;
  }

  install(packages) {
    const folders = new Set(packages.map(([name]) => folderOf(`${PACKAGES}/${name}`)));
    for (const folder of folders) this.#system.mkdirTree(folder);
    for (const [name, bytes] of packages) {
      this.#system.writeFile(`${PACKAGES}/${name}`, bytes, { canOwn: true });
    }
  }

  // An edited bundled program takes the place of the original, so that `requires` finds it too.
  hold(files) {
    const wanted = new Map();
    for (const { name, topic, text } of files) {
      const path = topic ? `${PACKAGES}/cilog/programs/${topic}/${name}` : `${HOME}/${name}`;
      if (topic && !this.#originals.has(path)) this.#originals.set(path, this.#system.readFile(path));
      if (this.#placed.get(path) !== text) this.write(path, text);
      wanted.set(path, text);
    }
    for (const path of [...this.#placed.keys()].filter((path) => !wanted.has(path))) {
      if (this.#originals.has(path)) this.write(path, this.#originals.get(path));
      else if (this.#system.analyzePath(path).exists) this.#system.unlink(path);
    }
    this.#placed = wanted;
  }

  write(path, content) {
    this.#system.mkdirTree(folderOf(path));
    this.#system.writeFile(path, content);
    this.#known.set(path, stamp(this.#system.stat(path)));
  }

  /** Return the files that Python has written since the last call, but for hidden ones. */
  written() {
    const found = [];
    const folders = [...WRITABLE];
    for (const folder of folders) {
      for (const name of this.#system.readdir(folder).filter((name) => !name.startsWith("."))) {
        const path = `${folder}/${name}`;
        const status = this.#system.lstat(path);
        if (this.#system.isDir(status.mode)) folders.push(path);
        else if (this.#known.get(path) !== stamp(status)) {
          this.#known.set(path, stamp(status));
          this.#placed.delete(path); // so the text on screen is what the next command reads
          found.push({ path, name, content: this.#system.readFile(path) });
        }
      }
    }
    return found;
  }
}

const folderOf = (path) => path.slice(0, path.lastIndexOf("/"));
const stamp = ({ mtime, size }) => `${+mtime} ${size}`;
