// Runs Python. The page sends one request at a time, and each ends in a "ready" event.

const PACKAGES = "/packages";
const HOME = "/home/pyodide";

let python, driver;
const written = new Map();

async function start({ pyodide, journal }) {
  const module = new URL(pyodide, import.meta.url);
  const [{ loadPyodide }, archive] = await Promise.all([import(module), download("python.zip")]);
  python = await loadPyodide({ indexURL: new URL(".", module).href, env: { HOME } });
  python.unpackArchive(archive, "zip", { extractDir: PACKAGES });
  python.runPython(`import sys; sys.path.insert(0, "${PACKAGES}"); sys.dont_write_bytecode = True`);
  driver = python.pyimport("cilog.frontends.web.driver").Driver((json) => postMessage(JSON.parse(json)));
  for (const { statement, files } of journal) {
    write(files);
    driver.replay(statement);
  }
  driver.interrupt();
}

async function download(name) {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name}: ${response.status} ${response.statusText}`);
  return response.arrayBuffer();
}

// An edited bundled program takes the place of the original, so that `requires` finds it too.
function write(files) {
  for (const { name, topic, text } of files) {
    if (written.get(name) === text) continue;
    const folder = topic ? `${PACKAGES}/cilog/programs/${topic}` : HOME;
    python.FS.writeFile(`${folder}/${name}.cil`, text);
    written.set(name, text);
  }
}

const requests = {
  start,
  interrupt: () => driver.interrupt(),
  send({ line, files }) {
    write(files);
    driver.send(line);
  },
};

onmessage = async ({ data }) => {
  try {
    await requests[data.type](data);
  } catch (error) {
    postMessage({ type: "failed", cause: String(error.message).trim().split("\n").at(-1) });
  }
};
