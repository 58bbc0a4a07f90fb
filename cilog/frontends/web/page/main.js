// Joins the parts of the page.

import { button, notify, part, reporting } from "./dom.js";
import { attachFileActions, enableFileActions } from "./file_actions.js";
import { Files, loadCommand } from "./files.js";
import { attachInput } from "./input.js";
import { Interpreter } from "./interpreter.js";
import { ProgramPane } from "./program_pane.js";
import { PromptPane } from "./prompt_pane.js";
import { Storage } from "./storage.js";

const DEMO = `load shortcut.
load bfs.
show psearch([[a]], Path).
ok.
load dfs.
show psearch([[a]], Path).
ok.
draw 'both.html', 2.`;
const MAX_OFFERED = 60; // completions

const site = await fetch("playground.json")
  .then((response) => response.json())
  .catch((error) => {
    notify("playground.json is missing or damaged, so the page cannot start. Your text is kept.");
    throw error;
  });

const hasCourse = site.programs.some(({ topic }) => !topic);
const storage = new Storage(hasCourse && new URL(".", location.href).pathname, () =>
  notify("This browser will not save your text. Download it from the File menu before you leave."),
);
const files = new Files(site.programs, storage);
const dialog = new PromptPane(visit, send);
const interpreter = new Interpreter(site, {
  note: (kind, line) => dialog.note(kind, line),
  text: (event) => dialog.text(event),
  proof: (event) => dialog.proof(event),
  board: (event) => dialog.board(event),
  loaded: (event) => (program.loaded = event.files),
  changed: () => dialog.draw(interpreter),
  picture: (event) => setPicture(event.html),
  download(file) {
    dialog.download(file);
    if (/\.html$/i.test(file.name)) setPicture(new TextDecoder().decode(file.content));
  },
});
const program = new ProgramPane(files, storage, interpreter, () => {
  enableFileActions(program.file);
  part("check").hidden = !program.file.checks;
  const offer = (name) => [
    `Answers come from the old text of ${name}. `,
    button("Load the edits", () => load(name)),
  ];
  part("stale").replaceChildren(...program.stale.slice(0, 1).flatMap(offer));
});

function send(text) {
  interpreter.send(text, files.forPython());
}

function load(name) {
  notify();
  interpreter.command(loadCommand(name), files.forPython());
  part("input").focus();
}

function setPicture(srcdoc) {
  // A new frame, as a new page in the old one would be a step for the Back button.
  const frame = Object.assign(part("picture").cloneNode(), { srcdoc });
  part("show-picture").hidden = false;
  showPicture(true);
  part("picture").replaceWith(frame);
}

function showPicture(isShown) {
  part("picture-pane").hidden = !isShown;
  part("program-pane").hidden = isShown;
}

function visit(place) {
  if (!files.named(place.name)) return notify(`${place.name} is not one of the files in the menu.`);
  showPicture(false);
  if (place.name !== program.name) program.open(place.name);
  program.visit(place);
}

function stop() {
  interpreter.stop();
  part("input").focus();
}

attachInput(part("input"), {
  send,
  completions: (typed) => interpreter.consult("completions", [typed], files.forPython()),
  offer: (words) => dialog.note("hint", words.slice(0, MAX_OFFERED).join("  ")),
});
part("load").onclick = () => load(program.name);
part("check").onclick = () => interpreter.check(program.file, files.forPython());
part("stop").onclick = stop;
part("demo").onclick = () => {
  part("welcome").hidden = true;
  program.open("shortcut.cil");
  interpreter.command(DEMO, files.forPython());
};
part("enlarge").onclick = reporting(async () => {
  await part("picture").requestFullscreen();
  part("picture").focus();
});
part("show-picture").onclick = () => {
  showPicture(true);
  part("picture").focus();
};
part("show-program").onclick = () => showPicture(false);
addEventListener("keydown", (event) => {
  // Elsewhere, Esc closes a menu or a list of completions, and must not end a game.
  const mayStop = interpreter.state === "running" || !event.target.closest("#program-pane");
  if (event.defaultPrevented) return;
  if (event.key === "Escape" && part("file-menu").open) part("file-menu").open = false;
  else if (event.key === "Escape" && mayStop) stop();
  else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) load(program.name);
  else return;
  event.preventDefault();
});
addEventListener("storage", () => program.catchUp());
addEventListener("hashchange", () => showPicture(false));

interpreter.start();
part("welcome").hidden = !site.programs.some(({ name, topic }) => topic && name === "shortcut.cil");
document.querySelector("main").hidden = false;
part("input").focus();
dialog.note("hint", site.banner);
program.open(files.first());
attachFileActions(files, program, interpreter);
if (site.hasCodeMirror) {
  program.upgrade().catch(() => dialog.note("hint", "CodeMirror did not load, so the editor is a plain one."));
}
