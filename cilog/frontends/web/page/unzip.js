// Reads python.zip with the browser's own inflater, while Python is still starting.

const ENTRY = 0x04034b50;
const HEADER_BYTES = 30;

/** Return each file's name and bytes. Every entry must be deflated, and state its size. */
export function unzip(buffer) {
  const view = new DataView(buffer);
  const files = [];
  for (let at = 0; view.getUint32(at, true) === ENTRY; ) {
    const nameBytes = view.getUint16(at + 26, true);
    const name = new TextDecoder().decode(new Uint8Array(buffer, at + HEADER_BYTES, nameBytes));
    const start = at + HEADER_BYTES + nameBytes + view.getUint16(at + 28, true);
    at = start + view.getUint32(at + 18, true);
    files.push(inflated(new Uint8Array(buffer, start, at - start)).then((bytes) => [name, bytes]));
  }
  if (!files.length) throw new Error("not a zip file");
  return Promise.all(files);
}

async function inflated(bytes) {
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate-raw"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}
