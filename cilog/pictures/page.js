"use strict";

const READABLE = 0.3; // the smallest scale at which a picture's type can be read
const LARGEST = 1.6;
const byId = (id) => document.getElementById(id);
const slider = byId("slider");
const last = Number(slider.max);
let isZoomed = null; // until the reader chooses, a picture is whole if it is readable so

const runs = [...document.querySelectorAll(".run")].map((run) =>
  [...run.querySelectorAll("section")].map((section) => ({
    section,
    length: Number(section.dataset.length),
    frame: section.querySelector(".picture"),
    log: section.querySelector(".text"),
    pieces: [...section.querySelectorAll("[data-steps]")].map((element) => ({
      element,
      spans: element.dataset.steps.split(" ").map((span) => span.split("-").map(Number)),
    })),
  })),
);

function go(wanted) {
  const step = Math.max(1, Math.min(last, wanted));
  slider.value = step;
  byId("count").textContent = `Step ${step} of ${last}`;
  for (const scenes of runs) {
    let own = step;
    for (const scene of scenes) {
      const isFinal = scene === scenes.at(-1);
      scene.section.hidden = own < 1 || (own > scene.length && !isFinal);
      if (!scene.section.hidden) {
        const isOver = runs.length > 1 && isFinal && own >= scene.length;
        const total = step - own + scene.length;
        scene.section.querySelector("small").textContent = isOver ? `ends at step ${total}` : "";
        show(scene, Math.min(own, scene.length));
      }
      own -= scene.length;
    }
  }
}

function show(scene, step) {
  let focus = null;
  for (const { element, spans } of scene.pieces) {
    const span = spans.find(([start, stop]) => start <= step && step < stop);
    element.style.display = span ? "" : "none";
    if (span && span[0] === step && element.classList.contains("node")) {
      const isRoot = element.classList.contains("chosen") && focus?.classList.contains("chosen");
      if (!isRoot && (!focus || !element.classList.contains("hidden"))) focus = element;
    }
  }
  [...scene.log.children].forEach((text, index) => {
    text.hidden = index >= step;
    text.classList.toggle("now", index === step - 1);
  });
  scene.log.scrollTop = scene.log.querySelector(".now")?.offsetTop ?? 0;
  resize(scene.frame);
  if (focus) follow(scene.frame, focus);
}

function fittingScale(frame) {
  const { width, height } = frame.firstElementChild.viewBox.baseVal;
  return Math.min((frame.offsetWidth - 2) / width, (frame.offsetHeight - 2) / height, LARGEST);
}

function resize(frame) {
  const picture = frame.firstElementChild;
  const fitting = fittingScale(frame);
  const zooms = isZoomed ?? fitting < READABLE;
  const scale = zooms ? Math.max(fitting, isZoomed ? 1 : 0.75) : fitting;
  frame.classList.toggle("zoomed", zooms);
  picture.style.width = `${picture.viewBox.baseVal.width * scale}px`;
  picture.style.height = `${picture.viewBox.baseVal.height * scale}px`;
}

// Scrolls only when the node is out of sight, so that the picture mostly stays still.
function follow(frame, node) {
  const outer = frame.getBoundingClientRect();
  const inner = node.getBoundingClientRect();
  if (inner.left < outer.left || inner.right > outer.left + frame.clientWidth) {
    frame.scrollLeft += (inner.left + inner.right - outer.left - outer.right) / 2;
  }
  if (inner.top < outer.top || inner.bottom > outer.top + frame.clientHeight) {
    frame.scrollTop += (inner.top + inner.bottom - outer.top - outer.bottom) / 2;
  }
}

const stay = () => go(Number(slider.value));
const actions = {
  first: () => go(1),
  back: () => go(Number(slider.value) - 1),
  next: () => go(Number(slider.value) + 1),
  last: () => go(last),
  zoom: () => {
    isZoomed = !document.querySelector("section:not([hidden]) .zoomed");
    stay();
  },
};
const keys = {
  Home: "first", End: "last", z: "zoom", Z: "zoom",
  ArrowLeft: "back", ArrowUp: "back", PageUp: "back", Backspace: "back", b: "back",
  ArrowRight: "next", ArrowDown: "next", PageDown: "next", " ": "next",
};

for (const [id, action] of Object.entries(actions)) {
  byId(id).addEventListener("click", (event) => {
    if (event.detail) event.target.blur(); // after a click of the mouse, Space means Next again
    action();
  });
}
slider.addEventListener("input", stay);
addEventListener("resize", stay);
addEventListener("keydown", (event) => {
  const pressesButton = event.key === " " && event.target.tagName === "BUTTON";
  if (keys[event.key] && !pressesButton && !(event.ctrlKey || event.altKey || event.metaKey)) {
    event.preventDefault();
    actions[keys[event.key]]();
  }
});
go(1);
