// The dialog: what Python says, the lines that wait their turn, and a button for each reply.

import { Board } from "./board.js";
import { button, downloadLink, element, part } from "./dom.js";
import { proofTree } from "./proof.js";
import { Transcript } from "./transcript.js";

const STATUS = { starting: "Starting Python…", running: "Running…", ready: "Ready", failed: "Failed" };
const LABELS = { whynot: "why not", proof: "proof tree" };

const scrollToEnd = () => part("screen").scrollTo(0, part("screen").scrollHeight);

export class PromptPane {
  transcript;
  #visit;
  #send;
  #board;

  /** `visit` is given a place in a file, and `send` a line. */
  constructor(visit, send) {
    this.transcript = new Transcript(part("transcript"), part("screen"), visit);
    this.#visit = visit;
    this.#send = send;
    new ResizeObserver(scrollToEnd).observe(part("screen"));
    part("screen").onclick = ({ target }) => {
      const isPlain = getSelection().isCollapsed && !target.closest("a, button, summary, table");
      if (isPlain) part("input").focus({ preventScroll: true });
    };
  }

  note(kind, line) {
    this.transcript.add(kind, `${line}\n`);
  }

  text({ pieces, cut }) {
    if (cut) this.transcript.cut();
    for (const [kind, text] of pieces) this.transcript.add(kind, text);
  }

  proof({ rows }) {
    this.transcript.addElement("line", proofTree(rows, this.#visit));
  }

  board(position) {
    this.#board?.enable(false);
    this.#board = new Board(position, (reply) => this.#send(`${reply}.`));
    this.transcript.addElement("line", this.#board.element);
  }

  download({ name, content }) {
    this.transcript.addElement("download", downloadLink(name, content));
  }

  draw({ state, prompt, choices, isPlaying, waiting, canStop }) {
    const isReady = state === "ready";
    const hadFocus = !!document.activeElement?.closest("#replies, .board");
    part("status").textContent = STATUS[state];
    part("prompt").textContent = state === "running" ? "" : prompt;
    part("stop").disabled = !canStop;
    part("stop").classList.toggle("urgent", state === "running");
    part("waiting").replaceChildren(...waiting.map((line) => element("div", {}, `waiting: ${line}`)));
    const reply = (choice) => button(LABELS[choice] ?? choice, () => this.#send(`${choice}.`));
    part("replies").replaceChildren(...(isReady ? choices.map(reply) : []));
    this.#board?.enable(isReady && isPlaying);
    // The prompt would bring up a phone's keyboard, so the focus stays where the buttons are.
    if (hadFocus) part("replies").focus({ preventScroll: true });
    document.body.classList.toggle("playing", isPlaying);
    scrollToEnd();
  }
}
