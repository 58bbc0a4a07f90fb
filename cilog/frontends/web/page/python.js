// One worker. It takes a request at a time, and can be interrupted if the host isolates the page.

const SIGINT = 2;

export class Python {
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  #signal = globalThis.crossOriginIsolated ? new Int32Array(new SharedArrayBuffer(4)) : null;

  /** `receive` is given each event. The last one of a request is "done" or "failed". */
  constructor(receive, start) {
    this.#worker.onmessage = ({ data }) => receive(data);
    this.#worker.onerror = ({ message }) =>
      receive({ type: "failed", cause: message ?? "worker.js could not be loaded" });
    this.#worker.postMessage({ type: "start", signal: this.#signal, ...start });
  }

  post(request) {
    if (this.#signal) Atomics.store(this.#signal, 0, 0); // an interrupt that came too late
    this.#worker.postMessage(request);
  }

  /** Raise KeyboardInterrupt in the worker, and say whether that is possible here. */
  interrupt() {
    if (this.#signal) Atomics.store(this.#signal, 0, SIGINT);
    return this.#signal !== null;
  }

  end() {
    this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker.terminate();
  }
}
