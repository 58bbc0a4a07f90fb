// Reads the site's Python, a gzipped tar file, while Pyodide is still starting.

const BLOCK = 512;

/** Return each file's name and bytes. */
export async function unpack(response) {
  const stream = response.body.pipeThrough(new DecompressionStream("gzip"));
  const tar = new Uint8Array(await new Response(stream).arrayBuffer());
  const decoder = new TextDecoder();
  const field = (at, size) => decoder.decode(tar.subarray(at, at + size)).split("\0", 1)[0];
  const files = [];
  for (let at = 0; tar[at]; ) {
    const size = parseInt(field(at + 124, 12), 8);
    const name = [field(at + 345, 155), field(at, 100)].filter(Boolean).join("/");
    files.push([name, tar.subarray(at + BLOCK, at + BLOCK + size)]);
    at += BLOCK * (1 + Math.ceil(size / BLOCK));
  }
  return files;
}
