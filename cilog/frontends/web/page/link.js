// A program in the fragment of an address: "#v1=", then its UTF-8, deflated, in URL-safe base 64.

const PREFIX = "#v1=";
const MAX_BYTES = 1_000_000;
const DAMAGED = "This link is damaged: perhaps part of it was lost when it was copied.";
const TOO_LONG = "A link cannot carry a program of more than 1 MB.";

export async function toFragment(text) {
  const plain = new Blob([text]);
  if (plain.size > MAX_BYTES) throw new Error(TOO_LONG);
  const packed = new Response(plain.stream().pipeThrough(new CompressionStream("deflate")));
  const bytes = new Uint8Array(await packed.arrayBuffer());
  const digits = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return PREFIX + digits.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Return the program in a fragment, or null if it is not meant to hold one. */
export async function fromFragment(fragment) {
  if (!/^#v\d+=/.test(fragment)) return null;
  if (!fragment.startsWith(PREFIX)) throw new Error("This link needs a newer playground.");
  const chunks = await inflate(fragment.slice(PREFIX.length)).catch(() => {
    throw new Error(DAMAGED);
  });
  if (!chunks) throw new Error(TOO_LONG);
  return (await new Blob(chunks).text()).replace(/\r\n?/g, "\n");
}

async function inflate(digits) {
  const packed = atob(digits.replaceAll("-", "+").replaceAll("_", "/"));
  const stream = new Blob([Uint8Array.from(packed, (byte) => byte.charCodeAt(0))]).stream();
  const reader = stream.pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks = [];
  for (let size = 0; size <= MAX_BYTES; size += chunks.at(-1).length) {
    const { done, value } = await reader.read();
    if (done) return chunks;
    chunks.push(value);
  }
  return null;
}
