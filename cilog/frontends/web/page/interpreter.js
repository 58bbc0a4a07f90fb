// The page's side of the worker: a queue of lines, and the journal that outlives a Stop.

export class Interpreter {
  #pyodide;
  #listener;
  #worker;
  #queue = [];
  #journal = []; // the statements that made the knowledge base, each with the files that it saw
  #files = [];
  state = "starting"; // or "running", "ready" or "failed"
  prompt = "cilog: ";
  isInsideDialog = false;

  /** The listener has `typed`, `text`, `picture`, `note` and `changed`. */
  constructor(pyodide, listener) {
    this.#pyodide = pyodide;
    this.#listener = listener;
  }

  start() {
    this.#worker?.terminate();
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => worker === this.#worker && this.#receive(data);
    worker.onerror = (error) => worker === this.#worker && this.#fail(error.message ?? "no worker");
    worker.postMessage({ type: "start", pyodide: this.#pyodide, journal: this.#journal });
    this.#worker = worker;
    this.prompt = "cilog: ";
    this.isInsideDialog = false;
    this.#become("starting");
  }

  /** Run some lines when their turn comes. */
  send(text, files) {
    for (const line of text.split("\n")) this.#queue.push({ type: "send", line, files });
    this.#advance();
  }

  /** Run a command from the top prompt, whatever was half typed. */
  command(line, files) {
    this.#queue.push({ type: "interrupt" });
    this.send(line, files);
  }

  get canStop() {
    return this.state === "running" || (this.state === "ready" && this.isInsideDialog);
  }

  stop() {
    if (!this.canStop) return;
    if (this.state === "running") {
      this.#restart("hint", "Stopped. The knowledge base is kept.");
    } else {
      this.#queue.push({ type: "interrupt" });
      this.#advance();
    }
  }

  #restart(kind, reason) {
    this.#queue = [];
    this.#listener.note(kind, reason);
    this.start();
  }

  #advance() {
    if (this.state !== "ready" || !this.#queue.length) return;
    const request = this.#queue.shift();
    if (request.type === "send") {
      this.#files = request.files;
      this.#listener.typed(this.prompt + request.line);
    }
    this.#worker.postMessage(request);
    this.#become("running");
  }

  #receive(event) {
    switch (event.type) {
      case "text":
        return this.#listener.text(event.pieces, event.cut);
      case "picture":
        return this.#listener.picture(event.html);
      case "record":
        return this.#journal.push({ statement: event.statement, files: this.#files });
      case "forget":
        return this.#journal.splice(0);
      case "failed":
        return this.#fail(event.cause);
      case "ready":
        this.prompt = event.prompt;
        this.isInsideDialog = event.inside;
        this.#become("ready");
        return this.#advance();
    }
  }

  #fail(cause) {
    if (this.state === "running") {
      const reason = `error: the browser could not go on (${cause}). The knowledge base is kept.`;
      return this.#restart("error", reason);
    }
    const repair = "Check the connection, then reload the page. Your text is kept.";
    this.#listener.note("error", `error: Python could not start (${cause}).\n  ${repair}`);
    this.#become("failed");
  }

  #become(state) {
    this.state = state;
    this.#listener.changed();
  }
}
