// One pair of axes, the marks on it, and the points that a reader can move.
import { add, clamp, signed } from "./drawing.js";
import * as maths from "./maths.js";

export class Plot {
  static MARGIN = { left: 60, right: 16, top: 12, bottom: 46 };
  static SHAPES = {
    circle: "M-5,0a5,5 0 1,0 10,0a5,5 0 1,0 -10,0",
    triangle: "M0,-6.5L6,4.5H-6Z",
    square: "M-4.5,-4.5h9v9h-9Z",
    diamond: "M0,-7L7,0L0,7L-7,0Z",
    ring: "M-10,0a10,10 0 1,0 20,0a10,10 0 1,0 -20,0",
    box: "M-9,-9h18v18h-18Z",
    arrow: "M0,-7L7,2H2.5V9H-2.5V2H-7Z",
    line: "M-11,0H11",
    patch: "M-11,-7h22v14h-22Z",
  };

  // Without a height, one unit is as long on both axes. Two plots that each take `half`
  // stand side by side where there is room.
  constructor(stage, options) {
    Object.assign(this, { stage, warp: (x) => x }, options);
    this.box = add(stage.plots, "div", { class: "axes" });
    this.svg = add(this.box, "svg", { role: "img", "aria-label": this.alt });
    this.handles = new Map();
  }

  // Size the plot to the page, and draw empty axes.
  clear() {
    const { left, right, top, bottom } = Plot.MARGIN;
    const shape = (this.y[1] - this.y[0]) / (this.x[1] - this.x[0]);
    const whole = this.stage.plots.clientWidth;
    const room = (this.half && whole > 600 ? Math.floor(whole / 2) - 1 : whole) - left - right;
    this.w = Math.max(1, Math.min(room, this.height ? 560 : 400 / shape));
    this.h = this.height ?? this.w * shape;
    this.svg.replaceChildren();
    this.svg.setAttribute("width", left + this.w + right);
    this.svg.setAttribute("height", top + this.h + bottom);
    const axes = add(this.svg, "g", { transform: `translate(${left},${top})` });
    this.layer = add(axes, "svg", { width: this.w, height: this.h });
    this.unclipped = add(axes, "g");
    add(axes, "path", { d: `M0,0V${this.h}H${this.w}`, class: "thin grey" });
    for (const tick of this.xticks) {
      const [value, label] = Array.isArray(tick) ? tick : [tick, signed(tick)];
      const [x] = this.pixel([value, 0]);
      add(axes, "path", { d: `M${x},${this.h}v4`, class: "thin grey" });
      add(axes, "text", { x, y: this.h + 19 }, label);
    }
    for (const tick of this.yticks) {
      const [value, label] = Array.isArray(tick) ? tick : [tick, signed(tick)];
      const [, y] = this.pixel([this.x[0], value]);
      add(axes, "path", { d: `M0,${y}h-4`, class: "thin grey" });
      add(axes, "text", { x: -7, y: y + 5, class: "end" }, label);
    }
    add(axes, "text", { x: this.w / 2, y: this.h + 40 }, this.xlabel);
    add(axes, "text", { transform: `translate(-46,${this.h / 2})rotate(-90)` }, this.ylabel);
  }

  pixel([x, y]) {
    const [low, high] = this.x.map(this.warp);
    return [
      ((this.warp(x) - low) / (high - low)) * this.w,
      ((this.y[1] - y) / (this.y[1] - this.y[0])) * this.h,
    ];
  }

  line(points, look, ending = "") {
    const d = `M${points.map((point) => this.pixel(point)).join("L")}${ending}`;
    add(this.layer, "path", { d, class: look });
  }

  area(points, look) {
    this.line(points, `area ${look}`, "Z");
  }

  // The graph of a function, across the whole plot.
  curve(f, look) {
    const xs = Array.from(
      { length: 301 },
      (_, k) => this.x[0] + (k / 300) * (this.x[1] - this.x[0]),
    );
    this.line(
      xs.map((x) => [x, f(x)]),
      look,
    );
  }

  bar(x, height, look) {
    const [from, to] = [x - 0.38, x + 0.38];
    this.area(
      [
        [from, 0],
        [to, 0],
        [to, height],
        [from, height],
      ],
      look,
    );
  }

  marker(point, shape, look, size = 1) {
    const transform = `translate(${this.pixel(point)})scale(${size})`;
    add(this.unclipped, "path", { d: Plot.SHAPES[shape], transform, class: `marker ${look}` });
  }

  sample(point, positive, look = "", size = 1) {
    const [shape, colour] = positive ? ["triangle", "orange"] : ["circle", "blue"];
    this.marker(point, shape, `${colour} ${look}`, size);
  }

  // Words beside a point, `shift` pixels to the right and down.
  text(point, words, look = "", [dx, dy] = [0, 0]) {
    const [x, y] = this.pixel(point);
    add(this.unclipped, "text", { x: x + dx, y: y + dy, class: `label ${look}` }, words);
  }

  // A short name that stands clear of a point, in the given direction.
  name(point, words, look, [a, b]) {
    const reach = 26 / Math.hypot(a, b);
    this.text(point, words, `name ${look}`, [a * reach, 5 - b * reach]);
  }

  // Two far ends of the line normal · x = offset.
  ends(normal, offset) {
    const length = Math.hypot(...normal);
    const [a, b, out] = [...normal, offset].map((part) => part / length);
    const far = Math.hypot(...this.x, ...this.y);
    return [-far, far].map((along) => [a * out - b * along, b * out + a * along]);
  }

  // The points whose normal · x lies between two values.
  band(normal, from, to, look) {
    this.area([...this.ends(normal, from), ...this.ends(normal, to).reverse()], look);
  }

  // The line normal · x = offset, with its two sides tinted if asked.
  boundary(normal, offset, look, shade = false) {
    const far = Math.hypot(...normal) * Math.hypot(...this.x, ...this.y) + Math.abs(offset);
    if (shade) this.band(normal, offset, -far, "tint blue");
    if (shade) this.band(normal, offset, far, "tint orange");
    this.line(this.ends(normal, offset), look);
  }

  // A point that moves by dragging or by the arrow keys, in whole steps.
  // `move` may return false to refuse a place.
  handle(key, { label, ...state }) {
    if (!this.handles.has(key)) this.handles.set(key, this.makeHandle());
    const button = Object.assign(this.handles.get(key), { state });
    button.setAttribute("aria-label", `${label}. Move it with the arrow keys.`);
    const [x, y] = this.pixel(state.at);
    button.style.left = `${x + Plot.MARGIN.left}px`;
    button.style.top = `${y + Plot.MARGIN.top}px`;
    return button;
  }

  dropHandle(key) {
    this.handles.get(key).remove();
    this.handles.delete(key);
  }

  // Where a pointer is, in the units of the data.
  locate({ clientX, clientY }) {
    const { left, top } = this.svg.getBoundingClientRect();
    return [
      this.x[0] + ((clientX - left - Plot.MARGIN.left) / this.w) * (this.x[1] - this.x[0]),
      this.y[1] - ((clientY - top - Plot.MARGIN.top) / this.h) * (this.y[1] - this.y[0]),
    ];
  }

  snap(point, step) {
    const nearest = (value) => Number((Math.round(value / step) * step).toFixed(6));
    return [clamp(nearest(point[0]), this.x), clamp(nearest(point[1]), this.y)];
  }

  // Where handles overlap, a press belongs to the nearest, and not to the topmost.
  nearestHandle(event) {
    const pointer = this.pixel(this.locate(event));
    const away = ({ state }) => maths.gap(this.pixel(state.at), pointer);
    return [...this.handles.values()].sort((one, other) => away(one) - away(other))[0];
  }

  makeHandle() {
    const button = add(this.box, "button", { type: "button", class: "handle" });
    const go = (point) => button.state.move(this.snap(point, button.state.step)) !== false;
    button.onmousedown = (event) => event.preventDefault(); // It would take the focus back.
    button.onpointerdown = (event) => {
      const nearest = this.nearestHandle(event);
      nearest.grip = maths.minus(this.locate(event), nearest.state.at);
      nearest.setPointerCapture(event.pointerId);
      nearest.focus({ preventScroll: true });
    };
    button.onpointermove = (event) => {
      if (!button.hasPointerCapture(event.pointerId)) return;
      go(maths.minus(this.locate(event), button.grip));
      this.stage.draw();
    };
    button.onclick = (event) => {
      (event.detail ? this.nearestHandle(event) : button).state.press?.();
      this.stage.draw();
    };
    button.onkeydown = (event) => {
      const ways = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
      if (!ways[event.key]) return;
      event.preventDefault();
      event.stopPropagation(); // The theme would turn the page.
      const { at, step } = button.state;
      const stride = step * (event.shiftKey ? 10 : 1);
      const ahead = (strides) =>
        at.map((value, j) => value + ways[event.key][j] * stride * strides);
      if (!go(ahead(1))) go(ahead(2));
      this.stage.draw();
    };
    return button;
  }

  // A click on an empty spot of the plot. A drag that missed its handle is not one.
  onTap(tap) {
    let down = [];
    this.svg.onpointerdown = ({ clientX, clientY }) => (down = [clientX, clientY]);
    this.svg.onclick = (event) => {
      if (maths.gap(down, [event.clientX, event.clientY]) < 5) tap(this.locate(event));
      this.stage.draw();
    };
  }
}
