// The errors and warnings under the editor, each with its place and its repair.

import { button, element } from "./dom.js";
import { placeLink } from "./transcript.js";

export function drawProblems(list, problems, editor) {
  const item = ({ line, offset, severity, message, repair, edit }) =>
    element(
      "li",
      { className: severity },
      edit ? button("Fix", () => editor.replace(edit), { title: repair }) : "",
      element(
        "span",
        {},
        placeLink(`Line ${line}`, () => editor.visit(offset)),
        `: ${severity}: ${message}`,
        element("small", {}, repair ?? ""),
      ),
    );
  list.replaceChildren(...problems.map(item));
}
