// Keeps every run at the same step, and that step in the address.

const PAN = 120; // pixels for one key
const byId = (id) => document.getElementById(id);
const slider = byId("slider");
const last = Number(slider.max);
let current = 1;

const runs = [...document.querySelectorAll(".run")].map((run) =>
  [...run.querySelectorAll("section")].map((section) => {
    const script = JSON.parse(section.dataset.script);
    const camera = new Camera(section.querySelector(".picture"), script);
    const pieces = [...section.querySelectorAll("[data-steps]")].map((element) => ({
      element,
      spans: element.dataset.steps.split(" ").map((span) => span.split("-").map(Number)),
    }));
    return { section, steps: script.steps, camera, pieces, panel: new Panel(section, script, camera) };
  }),
);

function go(wanted) {
  current = slider.value = clamp(wanted, 1, last);
  byId("count").textContent = `Step ${current} of ${last}`;
  for (const scenes of runs) {
    let own = current;
    for (const scene of scenes) {
      const { section, steps } = scene;
      const isFinal = scene === scenes.at(-1);
      section.hidden = own < 1 || (own > steps.length && !isFinal);
      if (!section.hidden) {
        const isOver = runs.length > 1 && isFinal && own >= steps.length;
        const total = current - own + steps.length;
        section.querySelector("small").textContent = isOver ? `ends at step ${total}` : "";
        show(scene, Math.min(own, steps.length));
      }
      own -= steps.length;
    }
  }
}

function show({ section, steps, camera, pieces, panel }, step) {
  for (const { element, spans } of pieces) {
    element.style.display = spans.some(([start, stop]) => start <= step && step < stop) ? "" : "none";
  }
  const verdict = section.querySelector(".verdict");
  verdict.hidden = step < steps.length || !verdict.textContent;
  panel.show(step);
  camera.follow(steps.slice(0, step).findLast(({ focus }) => focus.length)?.focus ?? []);
}

const stepInAddress = () => Number(/^#step=(\d+)$/.exec(location.hash)?.[1] ?? 1);

// Browsers limit how often the address may change, and refuse it in a sandboxed frame.
let pending;
function move(wanted) {
  go(wanted);
  clearTimeout(pending);
  if (window === top) pending = setTimeout(() => history.replaceState(null, "", `#step=${current}`), 100);
}

function eachCamera(act) {
  for (const { section, camera } of runs.flat()) if (!section.hidden) act(camera);
}

const actions = {
  first: () => move(1),
  back: () => move(current - 1),
  next: () => move(current + 1),
  last: () => move(last),
  out: () => eachCamera((camera) => camera.zoom(1 / 1.3)),
  in: () => eachCamera((camera) => camera.zoom(1.3)),
  zoom: () => eachCamera((camera) => camera.toggle()),
  theme: () => document.documentElement.classList.toggle("dark"),
};
const keys = {
  Home: "first", End: "last", z: "zoom", Z: "zoom", d: "theme", D: "theme",
  "-": "out", "+": "in", "=": "in",
  ArrowLeft: "back", ArrowUp: "back", PageUp: "back", Backspace: "back", b: "back",
  ArrowRight: "next", ArrowDown: "next", PageDown: "next", " ": "next",
};
const pans = { ArrowLeft: [-PAN, 0], ArrowRight: [PAN, 0], ArrowUp: [0, -PAN], ArrowDown: [0, PAN] };

for (const [id, action] of Object.entries(actions)) {
  byId(id).addEventListener("click", (event) => {
    if (event.detail) byId(id).blur(); // after a click of the mouse, Space means Next again
    action();
  });
}
slider.addEventListener("input", () => move(Number(slider.value)));
addEventListener("hashchange", () => go(stepInAddress()));
addEventListener("keydown", (event) => {
  const pressesButton = event.key === " " && event.target.tagName === "BUTTON";
  const scrolls = /Up|Down/.test(event.key) && event.target.matches(".verdict");
  if (!keys[event.key] || pressesButton || scrolls || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  if (event.shiftKey && pans[event.key]) eachCamera((camera) => camera.pan(...pans[event.key], true));
  else actions[keys[event.key]]();
});

const darkness = matchMedia("(prefers-color-scheme: dark)");
const matchSystem = () => document.documentElement.classList.toggle("dark", darkness.matches);
darkness.addEventListener("change", matchSystem);
matchSystem();
go(stepInAddress());
