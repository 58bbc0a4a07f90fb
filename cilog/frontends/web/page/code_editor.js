// The editor on CodeMirror. It has the methods of PlainEditor, and adds completion and help.

import { acceptCompletion, autocompletion, completionKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentUnit, syntaxTree } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import * as view from "@codemirror/view";

import { colours } from "./colours.js";
import { element } from "./dom.js";
import { isProlog } from "./files.js";

const NAME = /(?<![\p{L}\p{N}_])\p{Ll}[\p{L}\p{N}_]*$/u;
// Ctrl+Enter is the page's, for Load. Enter always starts a line, and Tab takes a completion.
const KEYS = [
  { key: "Tab", run: acceptCompletion },
  ...completionKeymap.filter(({ key }) => key !== "Enter"),
  ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
  ...historyKeymap,
];

const isCode = (state, at) => !/comment|string/.test(syntaxTree(state).resolveInner(at, -1).name);

export class CodeEditor {
  #view;
  #listener;
  #name;
  #states = new Map(); // of the other files, so that each keeps its cursor and its undo history

  /** The listener has `edited`, and `names` and `help`, which ask Python. */
  constructor(sheet, listener) {
    this.#listener = listener;
    this.#view = new view.EditorView();
    sheet.replaceChildren(this.#view.dom);
    // The list of problems takes its room from the editor, and must not hide what is being typed.
    new ResizeObserver(() => this.#view.hasFocus && this.#showCursor("nearest")).observe(sheet);
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  show({ name, text }) {
    this.#states.set(this.#name, this.#view.state);
    const kept = this.#states.get(name);
    this.#name = name;
    this.#view.setState(kept?.doc.toString() === text ? kept : this.#newState(name, text));
    this.#showCursor("center");
  }

  mark(problems) {
    const { state } = this.#view;
    const marks = problems.map(({ offset, severity, message, repair, edit }) => {
      const word = state.wordAt(offset);
      const to = word?.from === offset ? word.to : Math.min(offset + 1, state.doc.lineAt(offset).to);
      // A mark moves as the text changes, and its repair is good only for the text that it was for.
      const apply = () => this.#view.state.doc.eq(state.doc) && this.replace(edit);
      return {
        from: offset,
        to,
        severity: severity === "note" ? "info" : severity,
        message: [message, repair].filter(Boolean).join("\n"),
        actions: edit ? [{ name: "Fix", apply }] : [],
      };
    });
    this.#view.dispatch(setDiagnostics(state, marks));
  }

  replace(edit) {
    this.#view.dispatch({ changes: edit, userEvent: "repair" });
    this.visit(edit.from + edit.insert.length);
  }

  visit(anchor) {
    this.#view.dispatch({ selection: { anchor } });
    this.#showCursor("center");
    this.focus();
  }

  focus() {
    this.#view.focus();
  }

  #showCursor(y) {
    const { head } = this.#view.state.selection.main;
    this.#view.dispatch({ effects: view.EditorView.scrollIntoView(head, { y }) });
  }

  #newState(name, doc) {
    const extensions = [
      view.lineNumbers(),
      lintGutter(),
      view.highlightSpecialChars(),
      view.highlightActiveLine(),
      history(),
      bracketMatching(),
      indentUnit.of("    "),
      colours(isProlog(name)),
      autocompletion({ override: [(at) => this.#completions(at)], icons: false, defaultKeymap: false }),
      view.hoverTooltip((_, at) => this.#help(at), { hideOnChange: true }),
      view.keymap.of(KEYS),
      view.EditorView.contentAttributes.of({ id: "editor", "aria-label": "The program's text" }),
      view.EditorView.updateListener.of((change) => change.docChanged && this.#listener.edited(this.text)),
    ];
    return EditorState.create({ doc, extensions });
  }

  async #completions({ state, pos, explicit }) {
    const line = state.doc.lineAt(pos);
    const typed = NAME.exec(line.text.slice(0, pos - line.from))?.[0] ?? "";
    if (!isCode(state, pos) || (typed.length < 2 && !explicit)) return null;
    const names = (await this.#listener.names()) ?? [];
    const options = names.map(({ name, detail, isOwn }) => ({ label: name, detail, boost: 50 * isOwn }));
    return { from: pos - typed.length, options, validFor: /^[\p{L}\p{N}_]*$/u };
  }

  async #help(at) {
    const { state } = this.#view;
    const word = state.wordAt(at);
    const name = word && isCode(state, word.to) && state.sliceDoc(word.from, word.to);
    const text = name && NAME.test(name) && (await this.#listener.help(name));
    if (!text) return null;
    const create = () => ({ dom: element("div", { className: "help" }, text) });
    return { pos: word.from, end: word.to, create };
  }
}
