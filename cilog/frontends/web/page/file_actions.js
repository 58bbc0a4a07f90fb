// The File menu: adding, opening, downloading, renaming, removing and sharing.

import { button, downloadLink, notify, part, reporting } from "./dom.js";
import { withPlainNewlines } from "./files.js";
import { fromFragment, toFragment } from "./link.js";

const MAX_FILE_BYTES = 2_000_000;

export function attachFileActions(files, pane, python) {
  function open(name) {
    pane.open(name);
    pane.editor.focus();
  }

  function add() {
    const name = prompt("The new file's name. End it in .pl for Prolog.", files.freeName("new.cil"));
    if (name !== null) open(files.add(name, ""));
  }

  function rename() {
    const name = prompt(`A new name for ${pane.name}:`, pane.name);
    if (name !== null && name !== pane.name) open(files.rename(pane.name, name));
  }

  function remove() {
    if (!confirm(`Remove ${pane.name}? This cannot be undone.`)) return;
    files.remove(pane.name);
    open(files.first());
  }

  function restore() {
    if (!confirm(`Throw away your edits to ${pane.name}?`)) return;
    files.save(pane.name, pane.file.original);
    open(pane.name);
  }

  // Python decodes the bytes, so that a file has the text here that it has at the command line.
  async function take(chosen) {
    for (const file of chosen) {
      const { name } = file;
      if (file.size > MAX_FILE_BYTES) throw new Error(`${name} is over the limit of 2 MB.`);
      const read = await python.consult("decoded", [name, new Uint8Array(await file.arrayBuffer())]);
      if (read?.text === undefined) throw new Error(read?.error ?? `${name} could not be read.`);
      const text = withPlainNewlines(read.text);
      const there = files.named(name);
      const question = `Replace the text of ${name}? Cancel keeps both files.`;
      if (there && (there.text === text || confirm(question))) {
        files.save(name, text);
        open(name);
      } else {
        open(files.add(files.freeName(name), text));
      }
    }
  }

  async function share() {
    const link = new URL(await toFragment(pane.file), location.href).href;
    try {
      await navigator.clipboard.writeText(link);
      notify(`A link to the text of ${pane.name} is on the clipboard.`);
    } catch {
      prompt("Copy this link:", link); // a page that is not on HTTPS has no clipboard
    }
  }

  async function followLink() {
    const linked = await fromFragment(location.hash);
    if (linked === null) return;
    const { name, edited } = files.addLinked(linked);
    const offers = edited.map((copy) => button(`Open ${copy}`, () => open(copy)));
    const kept = offers.length ? "Your edits to it are kept: " : "Your own text is in the menu.";
    notify(`The link is open as ${name}: press Load to run it. ${kept}`, ...offers);
    pane.open(name);
    history.replaceState(null, "", location.pathname + location.search);
  }

  const download = () => downloadLink(pane.name, pane.file.text).click();
  const upload = () => part("chooser").click();
  for (const [id, action] of Object.entries({ add, upload, download, rename, remove, restore, share })) {
    part(id).onclick = reporting(() => {
      part("file-menu").open = false;
      notify();
      return action();
    });
  }
  part("chooser").onchange = reporting(() => {
    const chosen = [...part("chooser").files];
    part("chooser").value = "";
    return take(chosen);
  });
  addEventListener("click", ({ target }) => (part("file-menu").open &&= !!target.closest("#file-menu")));
  addEventListener("hashchange", reporting(followLink));
  reporting(followLink)();
}

export function enableFileActions({ isOwn, text, original = text }) {
  part("rename").disabled = part("remove").disabled = !isOwn;
  part("restore").disabled = text === original;
}
