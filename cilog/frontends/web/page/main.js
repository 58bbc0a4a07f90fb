// Joins the parts of the page.

import { Editor } from "./editor.js";
import { attachInput } from "./input.js";
import { Interpreter } from "./interpreter.js";
import { fromFragment, toFragment } from "./link.js";
import { Programs } from "./programs.js";
import { placeOf, Transcript } from "./transcript.js";

const STATUS = { starting: "Starting Python…", running: "Running…", ready: "Ready", failed: "Failed" };

const part = (id) => document.getElementById(id);
const notify = (text) => (part("notice").textContent = text);
const site = await (await fetch("playground.json")).json();

const programs = new Programs(site.programs, () =>
  notify("This browser will not save your text. Copy it somewhere safe before you leave."),
);
let openName = programs.lastOpened;

const editor = new Editor(part("editor"), part("gutter"), (text) => {
  notify("");
  programs.save(openName, text);
  drawMenu();
});
const transcript = new Transcript(part("transcript"), part("screen"), visit);
const interpreter = new Interpreter(site.pyodide, {
  typed: (line) => transcript.add("typed", `${line}\n`),
  note: (kind, line) => transcript.add(kind, `${line}\n`),
  text(pieces, isCut) {
    if (isCut) transcript.cut();
    for (const [kind, text] of pieces) {
      transcript.add(kind, text);
      const place = kind === "error" && placeOf(text);
      if (place?.name === openName) editor.mark(place.line);
    }
  },
  picture(html) {
    // A new frame, as a new page in the old one would be a step for the Back button.
    const frame = Object.assign(part("picture").cloneNode(), { srcdoc: html });
    part("show-picture").hidden = false;
    showPicture(true);
    part("picture").replaceWith(frame);
  },
  changed() {
    part("status").textContent = STATUS[interpreter.state];
    part("prompt").textContent = interpreter.state === "running" ? "" : interpreter.prompt;
    part("stop").disabled = !interpreter.canStop;
    part("stop").classList.toggle("urgent", interpreter.state === "running");
    part("screen").scrollTo(0, part("screen").scrollHeight);
  },
});

function files() {
  return programs.all().map(({ name, topic, text }) => ({ name, topic, text }));
}

function showPicture(isShown) {
  part("picture-pane").hidden = !isShown;
  part("program-pane").hidden = isShown;
}

function drawMenu() {
  const groups = new Map();
  for (const { name, topic = "yours", isOwn, text, original } of programs.all()) {
    if (!groups.has(topic)) {
      groups.set(topic, Object.assign(document.createElement("optgroup"), { label: topic }));
    }
    const isEdited = !isOwn && text !== original;
    groups.get(topic).append(new Option(`${name}.cil${isEdited ? " (edited)" : ""}`, name));
    if (name === openName) part("restore").hidden = !isEdited;
  }
  part("menu").replaceChildren(...groups.values());
  part("menu").value = openName;
}

function open(name) {
  programs.lastOpened = openName = name;
  showPicture(false);
  editor.show(programs.named(name).text);
  drawMenu();
}

function visit({ name, line, column }) {
  if (!programs.named(name)) return;
  if (name !== openName) open(name);
  showPicture(false);
  editor.visit(line, column);
}

function load() {
  editor.unmark();
  interpreter.command(`load ${openName}.`, files());
  part("input").focus();
}

function stop() {
  interpreter.stop();
  part("input").focus();
}

function restore() {
  if (!confirm(`Throw away your edits to ${openName}.cil?`)) return;
  programs.save(openName, programs.named(openName).original);
  open(openName);
  part("editor").focus();
}

async function share() {
  const link = new URL(await toFragment(programs.named(openName).text), location.href).href;
  try {
    await navigator.clipboard.writeText(link);
    notify(`A link to the text of ${openName}.cil is on the clipboard.`);
  } catch {
    prompt("Copy this link:", link); // a page that is not on HTTPS has no clipboard
  }
}

async function followLink() {
  const text = await fromFragment(location.hash);
  if (text === null) return;
  const name = programs.addLinked(text);
  notify(`The link is open as ${name}.cil: press Load to run it. Your own text is in the menu.`);
  open(name);
  history.replaceState(null, "", location.pathname + location.search);
}

const reporting = (action) => () => action().catch((error) => notify(error.message));

attachInput(part("input"), (text) => interpreter.send(text, files()));
part("menu").onchange = () => open(part("menu").value);
part("load").onclick = load;
part("stop").onclick = stop;
part("restore").onclick = restore;
part("share").onclick = reporting(share);
part("enlarge").onclick = reporting(async () => {
  await part("picture").requestFullscreen();
  part("picture").focus();
});
part("show-picture").onclick = () => {
  showPicture(true);
  part("picture").focus();
};
part("show-program").onclick = () => {
  showPicture(false);
  part("editor").focus();
};
part("screen").onclick = ({ target }) => {
  if (getSelection().isCollapsed && !target.closest("a")) part("input").focus({ preventScroll: true });
};
addEventListener("keydown", (event) => {
  if (event.key === "Escape") stop();
  else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) load();
  else return;
  event.preventDefault();
});
addEventListener("hashchange", reporting(followLink));
// Another tab has saved: without this, the next key here would write over its work.
addEventListener("storage", () => {
  const { text } = programs.named(openName) ?? programs.named((openName = programs.lastOpened));
  if (text !== part("editor").value) editor.show(text);
  drawMenu();
});

transcript.add("hint", `${site.banner}\n`);
open(openName);
interpreter.start();
reporting(followLink)();
