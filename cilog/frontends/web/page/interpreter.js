// The page's side of the session: a queue of requests, and the journal that outlives a restart.

import { Python } from "./python.js";

const PATIENCE_MS = 3000; // for an interrupt to be noticed, before Python is started again
const AT_TOP = { prompt: "cilog: ", choices: [], isInsideDialog: false, isPlaying: false };

export class Interpreter {
  #site;
  #listener;
  #python;
  #queue = []; // what the user has asked for
  #questions = []; // what the editor has, which waits for that
  #request = null; // in the worker now
  #journal = []; // the statements that made the knowledge base, each with the files that it saw
  #written = new Map(); // the files that commands wrote
  #timer;
  state = "starting"; // or "running", "ready" or "failed"

  /** The listener has `note`, `changed`, and a method for each event that shows something. */
  constructor(site, listener) {
    this.#site = site;
    this.#listener = listener;
    Object.assign(this, AT_TOP);
  }

  start() {
    this.#python?.end();
    const start = { site: this.#site, journal: this.#journal, written: this.#written };
    this.#python = new Python((event) => this.#receive(event), start);
    this.#begin({ type: "start" }, "starting");
    Object.assign(this, AT_TOP);
    this.#listener.changed();
  }

  /** Run some lines when their turn comes. */
  send(text, files) {
    for (const line of text.split("\n")) this.#queue.push({ type: "send", line, files });
    this.#advance();
  }

  /** Run commands from the top prompt, whatever was half typed. */
  command(text, files) {
    this.#queue.push({ type: "leave" });
    this.send(text, files);
  }

  /** Run a file's checks, which leave the knowledge base as it is. */
  check({ name, checks }, files) {
    this.#queue.push({ type: "leave" }, { type: "check", line: `(Check ${name})`, name, checks, files });
    this.#advance();
  }

  /** Ask something for the editor, once Python is free. The answer is null if there is none. */
  consult(topic, details, files) {
    return new Promise((resolve) => {
      const outdated = this.#questions.findIndex((one) => one.topic === topic && one.files);
      if (outdated >= 0) this.#questions.splice(outdated, 1)[0].resolve(null);
      this.#questions.push({ type: "consult", topic, details, files, resolve });
      this.#advance();
    });
  }

  get waiting() {
    return this.#queue.filter((request) => "line" in request).map(({ line }) => line);
  }

  get canStop() {
    return this.state === "running" || this.isInsideDialog || this.waiting.length > 0;
  }

  stop() {
    if (!this.canStop) return;
    const isRunning = this.state === "running";
    this.#dropQueue();
    if (!isRunning) {
      if (this.isInsideDialog) this.#queue.push({ type: "leave", isAsked: true });
      return this.#advance();
    }
    const restart = () => this.#restart("hint", "Stopped. The knowledge base is kept.");
    if (this.#python.interrupt()) this.#timer ??= setTimeout(restart, PATIENCE_MS);
    else restart();
  }

  #dropQueue() {
    for (const line of this.waiting) this.#listener.note("hint", `Dropped, not run: ${line}`);
    this.#queue = [];
    this.#listener.changed();
  }

  #restart(kind, reason) {
    this.#listener.note(kind, reason);
    this.start();
  }

  #begin(request, state) {
    clearTimeout(this.#timer);
    this.#request?.resolve?.(null);
    [this.#request, this.state, this.#timer] = [request, state, undefined];
  }

  #advance() {
    if (this.state === "failed") {
      for (const { resolve } of this.#questions.splice(0)) resolve(null);
      return this.#dropQueue();
    }
    const request = this.#request ? null : (this.#queue.shift() ?? this.#questions.shift());
    if (request) {
      const { resolve, ...message } = request;
      if ("line" in request) this.#listener.note("typed", this.prompt + request.line);
      this.#begin(request, resolve ? "ready" : "running");
      this.#python.post(message);
    }
    // The editor's questions change nothing that is shown, so they must not move the screen.
    if (!this.#request?.resolve || this.#queue.length) this.#listener.changed();
  }

  #receive(event) {
    switch (event.type) {
      case "record":
        return this.#journal.push({ statement: event.statement, files: this.#request.files });
      case "forget":
        return this.#journal.splice(0);
      case "prompt":
        return Object.assign(this, event.waiting);
      case "failed":
        return this.#fail(event.cause);
      case "done":
        return this.#finish(event.answer);
      case "download":
        this.#written.set(event.path, event.content);
    }
    this.#listener[event.type](event);
  }

  #finish(answer) {
    const { resolve } = this.#request;
    resolve?.(answer);
    this.#begin(null, "ready");
    if (!resolve && !this.#queue.length) this.#listener.changed();
    if (this.#queue.length || this.#questions.length) this.#advance();
  }

  #fail(cause) {
    if (this.state !== "starting") {
      this.#dropQueue();
      const reason = `error: the browser could not go on (${cause}). The knowledge base is kept.`;
      return this.#restart("error", reason);
    }
    const repair = "Check the connection, then reload the page. Your text is kept.";
    this.#listener.note("error", `error: Python could not start (${cause}).\n  ${repair}`);
    this.#begin(null, "failed");
    this.#advance();
  }
}
