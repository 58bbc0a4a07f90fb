// A file in the fragment of an address: a version, then UTF-8, deflated, in URL-safe base 64.
// "#v1=" holds the text of a CILog program. "#v2=" holds any file's name, a newline, and its text.

import { withPlainNewlines } from "./files.js";

const MAX_BYTES = 1_000_000;
const DAMAGED = "This link is damaged: perhaps part of it was lost when it was copied.";
const TOO_LONG = "A link cannot carry a program of more than 1 MB.";

export async function toFragment({ name, text }) {
  const [version, content] = name.endsWith(".cil") ? [1, text] : [2, `${name}\n${text}`];
  const plain = new Blob([content]);
  if (plain.size > MAX_BYTES) throw new Error(TOO_LONG);
  const packed = new Response(plain.stream().pipeThrough(new CompressionStream("deflate")));
  const bytes = new Uint8Array(await packed.arrayBuffer());
  const digits = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#v${version}=${digits.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Return the `text` in a fragment, with any `name`, or null if it is not meant to hold one. */
export async function fromFragment(fragment) {
  const [, version, digits] = /^#v(\d+)=(.*)/.exec(fragment) ?? [];
  if (!version) return null;
  if (!["1", "2"].includes(version)) throw new Error("This link needs a newer playground.");
  const chunks = await inflate(digits).catch(() => {
    throw new Error(DAMAGED);
  });
  if (!chunks) throw new Error(TOO_LONG);
  const content = withPlainNewlines(await new Blob(chunks).text());
  if (version === "1") return { text: content };
  const [name] = content.split("\n", 1);
  return { name, text: content.slice(name.length + 1) };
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
