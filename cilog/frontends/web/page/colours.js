// CILog and Prolog as CodeMirror colours and indents them. Errors come from the real parser.

import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { classHighlighter } from "@lezer/highlight";

const INDENT = 4;
const NUMBER = /^0'(\\.|''|.)|^\d\w*(\.\d+([eE][+-]?\d+)?)?/;
const QUOTED = /^(['"`])(\\.|(?!\1).)*\1?/;
const VARIABLE = /^[\p{Lu}_][\p{L}\p{N}_]*/u;
const ATOM = /^\p{L}[\p{L}\p{N}_]*/u;
const END = /^\.(?=\s|%|$)/;
const SYMBOL = /^[-+*/\\^<>=~:.?@#&$]+|^[!;|]/;
const CONTROL = new Set(["<-", ":-", "?-", "-->", "&", ";", "->", "*->", "~", "\\+", "!"]);

/** Read on in a block comment. They nest in CILog, and not in Prolog. */
function inComment(stream, state, nests) {
  while (state.comments && !stream.eol()) {
    if (stream.match("*/")) state.comments--;
    else if (nests && stream.match("/*")) state.comments++;
    else stream.next();
  }
  return "comment";
}

function token(stream, state, isProlog) {
  if (!state.comments && stream.match("/*")) state.comments = 1;
  if (state.comments) return inComment(stream, state, !isProlog);
  if (stream.eatSpace()) return null;
  if (stream.match(/^%.*/)) return "comment";
  const isFirst = !state.isInClause;
  state.isInClause = !stream.match(END);
  if (!state.isInClause) return "punctuation";
  if (stream.match(NUMBER)) return "number";
  if (stream.match(QUOTED)) return "string";
  if (stream.match(VARIABLE)) return "variableName";
  if (stream.match(ATOM)) {
    if (!isFirst) return null;
    const isCommand = !isProlog && stream.match(/^\s+[\p{L}\p{N}_'[~]/u, false);
    return isCommand ? "keyword" : "labelName";
  }
  if (stream.match(SYMBOL)) return CONTROL.has(stream.current()) ? "keyword" : "operator";
  stream.next();
  return "punctuation";
}

export function colours(isProlog) {
  const language = StreamLanguage.define({
    name: isProlog ? "prolog" : "cilog",
    startState: () => ({ comments: 0, isInClause: false }),
    token: (stream, state) => token(stream, state, isProlog),
    indent: (state) => (state.isInClause ? INDENT : 0),
    languageData: { commentTokens: { line: "%" } },
  });
  return [language, syntaxHighlighting(classHighlighter)];
}
