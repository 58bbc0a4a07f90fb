// A proof as a tree that folds, in which each goal leads to the clause that proved it.

import { element } from "./dom.js";
import { placeLink } from "./transcript.js";

const OPEN_LEVELS = 4;
const MAX_NESTING = 100; // deeper goals are listed at this level, as browsers limit nesting

/** The rows are in preorder. `visit` is given the `name` and `line` of a clause. */
export function proofTree(rows, visit) {
  const parents = [element("div", { className: "proof" })];
  rows.forEach(({ level, goal, note, file, line }, index) => {
    const reason = file ? placeLink(note, () => visit({ name: file, line })) : note;
    const label = [level > MAX_NESTING ? `[${level}] ${goal}` : goal, " ", element("small", {}, reason)];
    const parent = parents[Math.min(level, MAX_NESTING)];
    if (rows[index + 1]?.level > level && level < MAX_NESTING) {
      const open = level < OPEN_LEVELS;
      parents[level + 1] = element("details", { open }, element("summary", {}, ...label));
      parent.append(parents[level + 1]);
    } else {
      parent.append(element("div", { className: "leaf" }, ...label));
    }
  });
  return parents[0];
}
