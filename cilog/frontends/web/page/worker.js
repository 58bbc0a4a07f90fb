// Runs Python. The page sends one request at a time, and each ends in "done" or "failed".

import { unpack } from "./archive.js";
import { withAlarms } from "./clock.js";
import { Disk, HOME, PACKAGES } from "./disk.js";

let python, driver, disk, interrupts;

async function fetched(address, method) {
  const name = String(address).split("/").at(-1);
  const response = await fetch(address, { method }).catch(() => {
    throw new Error(`${name} could not be fetched`);
  });
  if ([403, 404, 410].includes(response.status) || (method === "GET" && !response.ok)) {
    throw new Error(`${name}: ${response.status} ${response.statusText}`);
  }
  return response;
}

async function boot({ pyodide, pyodideFiles }) {
  const module = new URL(pyodide, import.meta.url);
  const indexURL = new URL(".", module).href;
  const archive = fetched("python.pack", "GET").then((response) =>
    unpack(response).catch(() => Promise.reject(new Error("python.pack is damaged"))),
  );
  // Pyodide waits for ever, and says nothing, if one of its files is missing.
  const addresses = [module, ...pyodideFiles.map((name) => indexURL + name)];
  const present = Promise.all(addresses.map((address) => fetched(address, "HEAD")));
  const loaded = import(module)
    .then(({ loadPyodide }) => loadPyodide({ indexURL, env: { HOME } }))
    .catch((error) => present.then(() => Promise.reject(error)));
  [python] = await Promise.all([loaded, archive, present]);
  disk = new Disk(python.FS);
  disk.install(await archive);
  python.runPython(`import sys; sys.path.insert(0, "${PACKAGES}"); sys.dont_write_bytecode = True`);
}

const requests = {
  async start({ site, signal, journal = [], written = [] }) {
    await boot(site);
    for (const [path, content] of written) disk.write(path, content);
    const collector = python.pyimport("gc"); // importing makes no garbage that is worth a search
    collector.disable();
    const { Driver } = python.pyimport("cilog.frontends.web.driver");
    collector.freeze();
    collector.enable();
    driver = Driver((json) => postMessage(JSON.parse(json)));
    for (const { statement, files } of journal) {
      disk.hold(files);
      driver.replay(statement);
    }
    disk.written();
    driver.leave(false);
    python.setInterruptBuffer((interrupts = signal));
  },
  leave: ({ isAsked = false }) => driver.leave(isAsked),
  send: ({ line }) => driver.send(line),
  check({ name, checks }) {
    python.setInterruptBuffer(withAlarms(interrupts));
    try {
      driver.check(`${HOME}/${name}`, JSON.stringify(checks));
    } finally {
      python.setInterruptBuffer(interrupts);
    }
  },
  consult: ({ topic, details }) => JSON.parse(driver.consult(topic, ...details)),
};

async function carryOut(request) {
  if (request.files) disk.hold(request.files);
  try {
    return await requests[request.type](request);
  } catch (error) {
    if (error.type !== "KeyboardInterrupt") throw error;
    driver.stopped(); // it came between statements, where the session does not catch it
  }
}

onmessage = async ({ data }) => {
  try {
    const answer = await carryOut(data);
    for (const file of disk.written()) postMessage({ type: "download", ...file });
    postMessage({ type: "done", answer });
  } catch (error) {
    postMessage({ type: "failed", cause: String(error.message).trim().split("\n").at(-1) });
  }
};
