// Pans and zooms one picture. A view is the point at the middle of the frame, and a scale.

const MARGIN = 16;
const LARGEST = 1.6; // that the camera chooses for itself
const GLIDE_MS = 280;
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

class Camera {
  constructor(frame, { size: [width, height], isTree }) {
    this.frame = frame;
    this.isTree = isTree;
    this.world = frame.querySelector(".world");
    this.whole = [0, 0, width, height];
    this.view = this.goal = null;
    this.focus = []; // the box around all that the step is about, and then around its heart
    this.chosen = null; // the reader's scale, or "whole"
    this.pointers = new Map();
    this.listen();
  }

  fitting([, , width, height]) {
    const { clientWidth, clientHeight } = this.frame;
    const across = clientWidth / (width + 2 * MARGIN);
    return Math.max(0.005, Math.min(across, clientHeight / (height + 2 * MARGIN), LARGEST));
  }

  // A picture is shown whole while its type can be read. Otherwise the step is shown close up,
  // and sooner in a tree, which loses less by that than a map or a board does.
  scale() {
    const whole = this.fitting(this.whole);
    if (this.chosen) return this.chosen === "whole" ? whole : this.chosen;
    const [least, usual] = this.frame.clientWidth < 400 ? [0.42, 0.7] : [this.isTree ? 0.68 : 0.55, 0.9];
    if (whole >= least) return whole;
    return this.focus.length ? clamp(this.fitting(this.focus[0]), least + 0.1, usual) : usual;
  }

  // Moves no further than it must, so that the picture mostly stays still.
  follow(focus = this.focus, isSmooth = true) {
    if (focus.length) this.focus = focus;
    const scale = this.scale();
    const room = [this.frame.clientWidth / scale, this.frame.clientHeight / scale];
    const middle = [0, 1].map((axis) => {
      const [half, length] = [room[axis] / 2, this.whole[axis + 2]];
      if (length + MARGIN <= room[axis]) return length / 2;
      const box = this.focus.find((box) => box[axis + 2] <= room[axis]) ?? this.focus.at(-1);
      let at = this.goal?.middle[axis];
      if (box) {
        const centre = box[axis] + box[axis + 2] / 2;
        const slack = Math.max(0, half - box[axis + 2] / 2 - room[axis] / 6);
        at = clamp(at ?? centre, centre - slack, centre + slack);
      }
      return clamp(at ?? 0, half - MARGIN, length - half + MARGIN);
    });
    this.glide({ middle, scale }, isSmooth);
  }

  glide(goal, isSmooth) {
    const [from, began] = [this.view, performance.now()];
    const isStill = !from || !isSmooth || matchMedia("(prefers-reduced-motion)").matches;
    this.goal = goal;
    cancelAnimationFrame(this.request);
    const advance = () => {
      const time = isStill ? 1 : Math.min(1, (performance.now() - began) / GLIDE_MS);
      const between = (a, b) => a + (b - a) * (1 - (1 - time) ** 3);
      this.view = time === 1 ? goal : {
        middle: from.middle.map((at, axis) => between(at, goal.middle[axis])),
        scale: between(from.scale, goal.scale),
      };
      const { middle: [x, y], scale } = this.view;
      const corner = [this.frame.clientWidth / 2 - x * scale, this.frame.clientHeight / 2 - y * scale];
      this.world.setAttribute("transform", `translate(${corner}) scale(${scale})`);
      if (time < 1) this.request = requestAnimationFrame(advance);
    };
    advance();
  }

  pan(dx, dy, isSmooth = false) {
    const { middle, scale } = this.goal;
    const moved = [dx, dy].map((by, axis) => clamp(middle[axis] + by / scale, 0, this.whole[axis + 2]));
    this.glide({ middle: moved, scale }, isSmooth);
  }

  // Zooms about a point of the window, or with none about the step.
  zoom(factor, point) {
    const { middle, scale } = this.goal;
    this.chosen = clamp(scale * factor, Math.min(this.fitting(this.whole), 0.4), 4);
    if (!point) return this.follow();
    const { x, y, width, height } = this.frame.getBoundingClientRect();
    const offset = [point[0] - x - width / 2, point[1] - y - height / 2];
    const shift = 1 / scale - 1 / this.chosen;
    this.glide({ middle: middle.map((at, axis) => at + offset[axis] * shift), scale: this.chosen }, false);
  }

  toggle() {
    const whole = this.fitting(this.whole);
    const isWhole = Math.abs(this.scale() - whole) < 0.001;
    this.chosen = isWhole ? null : "whole";
    if (isWhole && this.scale() === whole) this.chosen = Math.max(1, whole * 1.5);
    this.follow();
  }

  listen() {
    const { frame, pointers } = this;
    new ResizeObserver(() => frame.clientWidth && this.follow(this.focus, false)).observe(frame);
    frame.addEventListener("wheel", (event) => {
      event.preventDefault();
      const pixels = clamp(event.deltaY * (event.deltaMode ? 30 : 1), -120, 120);
      this.zoom(Math.exp(-pixels / (event.ctrlKey ? 100 : 500)), [event.clientX, event.clientY]);
    }, { passive: false });
    frame.addEventListener("pointerdown", (event) => {
      frame.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, [event.clientX, event.clientY]);
    });
    frame.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
      const before = pointers.get(pointerId);
      if (!before) return;
      const [, other] = [...pointers].find(([id]) => id !== pointerId) ?? [];
      const reach = ([x, y]) => Math.hypot(x - other[0], y - other[1]) || 1;
      pointers.set(pointerId, [clientX, clientY]);
      if (other) this.zoom(reach([clientX, clientY]) / reach(before), other);
      else this.pan(before[0] - clientX, before[1] - clientY);
    });
    frame.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
  }
}
