// The line at the prompt. Enter sends it; the up and down arrows go through earlier lines.

export function attachInput(element, send) {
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

  element.addEventListener("input", fit);
  element.addEventListener("keydown", (event) => {
    if (event.isComposing || event.shiftKey || event.ctrlKey || event.metaKey) return;
    const { value, selectionStart, selectionEnd } = element;
    if (event.key === "Enter") enter();
    else if (event.key === "ArrowUp" && !value.slice(0, selectionStart).includes("\n")) recall(-1);
    else if (event.key === "ArrowDown" && !value.slice(selectionEnd).includes("\n")) recall(1);
    else return;
    event.preventDefault();
  });
}
