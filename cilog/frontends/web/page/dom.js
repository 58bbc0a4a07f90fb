// Making and finding elements. Text is always set as text, never as markup.

export const part = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const button = (label, onclick, properties = {}) =>
  element("button", { type: "button", onclick, ...properties }, label);

/** Show a line at the foot of the page, with any buttons that go with it; or, given nothing, none. */
export const notify = (...content) => part("notice").replaceChildren(...content);

/** Return an event handler that shows why an action failed. */
export function reporting(action) {
  return async (event) => {
    try {
      await action(event);
    } catch (error) {
      notify(error.message);
    }
  };
}

export function downloadLink(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  return element("a", { href, download: name }, `Download ${name}`);
}
