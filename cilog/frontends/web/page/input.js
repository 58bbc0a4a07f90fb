// The line at the prompt. Enter sends it; the up and down arrows go through earlier lines.
// Tab completes a word that has been begun, and otherwise moves on to the next control.

export function attachInput(element, { send, completions, offer }) {
  const history = [];
  let place = 0;
  let draft = "";

  function fit() {
    element.style.height = "auto";
    element.style.height = `${element.scrollHeight}px`;
  }

  function show(text) {
    element.value = text;
    fit();
  }

  function enter() {
    const text = element.value;
    if (text.trim() && text !== history.at(-1)) history.push(text);
    place = history.length;
    show("");
    send(text);
  }

  function recall(step) {
    if (place === history.length) draft = element.value;
    place = Math.max(0, Math.min(history.length, place + step));
    show(history[place] ?? draft);
  }

  async function complete() {
    const { value, selectionStart } = element;
    const typed = value.slice(0, selectionStart);
    const words = (await completions(typed)) ?? [];
    if (element.value !== value || !words.length) return;
    let shared = words[0];
    while (!words.every((word) => word.startsWith(shared))) shared = shared.slice(0, -1);
    let overlap = shared.length;
    while (!typed.endsWith(shared.slice(0, overlap))) overlap--;
    element.setRangeText(shared.slice(overlap), selectionStart, selectionStart, "end");
    if (words.length > 1 && overlap === shared.length) offer(words);
  }

  element.addEventListener("input", fit);
  element.addEventListener("keydown", (event) => {
    if (event.isComposing || event.shiftKey || event.ctrlKey || event.metaKey) return;
    const { value, selectionStart, selectionEnd } = element;
    if (event.key === "Enter") enter();
    else if (event.key === "Tab" && /\w$/.test(value.slice(0, selectionStart))) complete();
    else if (event.key === "ArrowUp" && !value.slice(0, selectionStart).includes("\n")) recall(-1);
    else if (event.key === "ArrowDown" && !value.slice(selectionEnd).includes("\n")) recall(1);
    else return;
    event.preventDefault();
  });
}
