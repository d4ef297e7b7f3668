// The map: its view, what is lit on it, and what the pointer and keys do.

import { select } from "d3-selection";
import "d3-transition";
import { zoom, zoomIdentity, zoomTransform, type ZoomTransform } from "d3-zoom";
import { css, type Colour } from "./colours";
import { Dots, pack } from "./dots";
import { Labels } from "./labels";

/** The side of the square that the server's points fill. */
const side = 100_000;

/** Words by their place in the map. */
export interface Lit {
  strong: number[];
  others: number[];
  lines: [number, number][];
}

export class WordMap {
  onChoose: (word: number) => void = () => {};
  onMove: (view: string) => void = () => {};

  private texts: string[] = [];
  private colours: Colour[] = [];
  private packed = new Uint32Array(0);
  private points = new Float32Array(0);
  private goal: ArrayLike<number> = [];
  private arrival = 0;
  private drawnAt = 0;
  private places = new Float32Array(0); // on the screen
  private visible = new Uint32Array(0);
  private lit: Lit = { strong: [], others: [], lines: [] };
  private hovered = -1;
  private labels?: Labels;
  private waiting = false;
  private readonly dots: Dots;
  private readonly zoomer = zoom<HTMLCanvasElement, unknown>().scaleExtent([0.5, 2000]);

  constructor(private readonly canvas: HTMLCanvasElement, below: HTMLCanvasElement) {
    this.dots = new Dots(below);
    this.zoomer.on("zoom", () => this.redraw()).on("end", () => this.onMove(this.view));
    select(canvas).call(this.zoomer);
    new ResizeObserver(() => this.resize()).observe(canvas);
    canvas.addEventListener("click", (event) => this.onChoose(this.wordAt(event.offsetX, event.offsetY, 12)));
    canvas.addEventListener("mousemove", (event) => this.hover(this.wordAt(event.offsetX, event.offsetY, 12)));
    canvas.addEventListener("mouseleave", () => this.hover(-1));
    canvas.addEventListener("keydown", (event) => this.press(event));
  }

  setWords(texts: string[], colours: Colour[]): void {
    if (texts !== this.texts) this.points = new Float32Array(0);
    [this.texts, this.colours, this.packed] = [texts, colours, Uint32Array.from(colours, pack)];
    this.redraw();
  }

  /** Moves the points to new places, over so many milliseconds. */
  setPoints(points: number[], time: number): void {
    if (this.points.length !== points.length) {
      this.points = Float32Array.from(points);
      this.places = new Float32Array(points.length);
    }
    this.goal = points;
    this.drawnAt = performance.now();
    this.arrival = this.drawnAt + (calm() ? 0 : time);
    this.redraw();
  }

  light(lit: Lit): void {
    this.lit = lit;
    this.redraw();
  }

  hover(word: number): void {
    if (word === this.hovered) return;
    this.hovered = word;
    this.canvas.style.cursor = word < 0 ? "" : "pointer";
    this.redraw();
  }

  /** The point in the middle and the zoom, which hold in a window of any size. It is "" for the whole map. */
  get view(): string {
    const [scale, left, top] = this.projection();
    const [x, y] = [(this.width / 2 - left) / scale, (top - this.height / 2) / scale];
    const view = `${Math.round(x)},${Math.round(y)},${zoomTransform(this.canvas).k.toFixed(2)}`;
    return view === `${side / 2},${side / 2},1.00` ? "" : view;
  }

  set view(view: string) {
    const [x, y, k] = view.split(",").map(Number);
    if (view !== this.view) this.zoomer.transform(select(this.canvas), k > 0 && isFinite(x + y + k) ? this.centredOn(x, y, k) : zoomIdentity);
  }

  zoomBy(factor: number): void {
    this.zoomer.scaleBy(select(this.canvas).transition().duration(calm() ? 0 : 200), factor);
  }

  /** Flies to some words, or to the whole map for none. With focus it stays on the first, and may leave out the farthest. */
  visit(words: number[], focus = false): void {
    let target = zoomIdentity;
    if (words.length > 0 && this.goal.length > 0) {
      const along = (axis: number): number[] => (focus ? words.slice(0, 1) : words).map((i) => this.goal[2 * i + axis]);
      const [x, y] = [0, 1].map((axis) => (Math.min(...along(axis)) + Math.max(...along(axis))) / 2);
      const distances = words.map((i) => Math.hypot(this.goal[2 * i] - x, this.goal[2 * i + 1] - y)).sort((a, b) => a - b);
      const radius = distances[Math.floor((distances.length - 1) * (focus ? 0.7 : 1))];
      target = this.centredOn(x, y, Math.max(1, Math.min(Math.sqrt(this.texts.length) / 6, (0.36 * side) / radius)));
    }
    this.zoomer.transform(select(this.canvas).transition().duration(calm() ? 0 : 700), target);
  }

  private get width(): number {
    return this.canvas.clientWidth;
  }

  private get height(): number {
    return this.canvas.clientHeight;
  }

  /** Returns s, left and top, where a point is shown at left + s·x, top − s·y. */
  private projection(t = zoomTransform(this.canvas)): [number, number, number] {
    const scale = (0.94 * Math.min(this.width, this.height)) / side;
    return [t.k * scale, t.applyX((this.width - scale * side) / 2), t.applyY((this.height + scale * side) / 2)];
  }

  private centredOn(x: number, y: number, k: number): ZoomTransform {
    const [scale, left, top] = this.projection(zoomIdentity);
    return zoomIdentity.translate(this.width / 2, this.height / 2).scale(k).translate(-left - scale * x, scale * y - top);
  }

  private resize(): void {
    if (this.width * this.height === 0) return;
    this.canvas.width = this.width * devicePixelRatio;
    this.canvas.height = this.height * devicePixelRatio;
    this.dots.resize(this.width, this.height);
    this.draw();
  }

  private press(event: KeyboardEvent): void {
    const step = 80 / zoomTransform(this.canvas).k;
    const pan = (x: number, y: number) => (): void => this.zoomer.translateBy(select(this.canvas), x * step, y * step);
    const action: (() => void) | undefined = {
      ArrowLeft: pan(1, 0),
      ArrowRight: pan(-1, 0),
      ArrowUp: pan(0, 1),
      ArrowDown: pan(0, -1),
      "+": () => this.zoomBy(2),
      "=": () => this.zoomBy(2),
      "-": () => this.zoomBy(0.5),
      "0": () => this.visit([]),
      Enter: () => this.onChoose(this.wordAt(this.width / 2, this.height / 2, Infinity)),
      Escape: () => this.onChoose(-1),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  /** Returns the word whose label is there, or the nearest dot within reach, or −1. */
  private wordAt(x: number, y: number, reach: number): number {
    const label = this.labels?.written.find((l) => x >= l.x - 8 && x <= l.x + l.width && Math.abs(y - l.y) < 8);
    if (label) return label.word;
    let [best, least] = [-1, reach * reach];
    for (const i of this.visible) {
      const square = (this.places[2 * i] - x) ** 2 + (this.places[2 * i + 1] - y) ** 2;
      if (square < least) [best, least] = [i, square];
    }
    return best;
  }

  redraw(): void {
    if (this.waiting) return;
    this.waiting = true;
    requestAnimationFrame(() => {
      this.waiting = false;
      this.draw();
    });
  }

  /** Moves the points on toward their goal, and finds their places on the screen. */
  private place(): void {
    const { points, places, goal, width, height } = this;
    const now = performance.now();
    if (this.drawnAt <= this.arrival) {
      const share = now >= this.arrival ? 1 : (now - this.drawnAt) / (this.arrival - this.drawnAt);
      for (let i = 0; i < points.length; i++) points[i] += share * (goal[i] - points[i]);
      this.redraw();
    }
    this.drawnAt = now + 1e-3;
    const [scale, left, top] = this.projection();
    const visible = new Uint32Array(points.length / 2);
    let n = 0;
    for (let i = 0; i < visible.length; i++) {
      const x = (places[2 * i] = left + scale * points[2 * i]);
      const y = (places[2 * i + 1] = top - scale * points[2 * i + 1]);
      if (x >= 0 && x < width && y >= 0 && y < height) visible[n++] = i;
    }
    this.visible = visible.subarray(0, n);
  }

  private draw(): void {
    const pen = this.canvas.getContext("2d");
    if (!pen || this.points.length === 0) return;
    this.place();
    const { color: ink, backgroundColor: ground, fontFamily } = getComputedStyle(document.body);
    const dimmed = this.lit.strong.length + this.lit.others.length > 0;
    const spacing = (zoomTransform(this.canvas).k * Math.min(this.width, this.height)) / Math.sqrt(this.texts.length);
    const radius = Math.max(0.9, Math.min(3.6, 0.7 * Math.sqrt(spacing)));
    this.dots.draw(this.visible, this.places, this.packed, radius, dimmed ? 0.33 : 0.72, (ground.match(/\d+/g) ?? []).map(Number) as Colour);

    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, this.width, this.height);
    const labels = (this.labels = new Labels(pen, this.width, this.height, fontFamily));
    this.drawLit(pen, labels, ink, ground);
    labels.style(12, 400, ink, ground);
    pen.globalAlpha = dimmed ? 0.55 : 0.95;
    const lit = new Set([...this.lit.strong, ...this.lit.others]);
    for (const i of this.visible.subarray(0, 20_000)) {
      if (!lit.has(i)) labels.write(i, this.texts[i], this.places[2 * i], this.places[2 * i + 1], false);
    }
    pen.globalAlpha = 1;
    if (this.hovered >= 0 && this.hovered < this.texts.length) this.drawHovered(pen, fontFamily, ink, ground);
    this.canvas.dataset.labels = String(labels.written.length);
  }

  private at(word: number): [number, number] {
    return [this.places[2 * word], this.places[2 * word + 1]];
  }

  private ring(pen: CanvasRenderingContext2D, word: number, radius: number, edge: string): void {
    Object.assign(pen, { fillStyle: css(this.colours[word]), strokeStyle: edge, lineWidth: 1.5 });
    pen.beginPath();
    pen.arc(...this.at(word), radius, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
  }

  private drawLit(pen: CanvasRenderingContext2D, labels: Labels, ink: string, ground: string): void {
    const { strong, others, lines } = this.lit;
    Object.assign(pen, { strokeStyle: ink, lineWidth: 1, globalAlpha: lines.length > 2 ? 0.22 : 0.7 });
    pen.beginPath();
    for (const [from, to] of lines) {
      pen.moveTo(...this.at(from));
      pen.lineTo(...this.at(to));
    }
    pen.stroke();
    pen.globalAlpha = 1;
    for (const word of others) this.ring(pen, word, 4.5, ground);
    for (const word of strong) this.ring(pen, word, 6, ink);
    labels.style(17, 700, ink, ground);
    for (const word of strong) labels.write(word, this.texts[word], ...this.at(word), true);
    labels.style(13, 600, ink, ground);
    for (const word of others) labels.write(word, this.texts[word], ...this.at(word), true);
  }

  private drawHovered(pen: CanvasRenderingContext2D, family: string, ink: string, ground: string): void {
    const [x, y] = this.at(this.hovered);
    const text = this.texts[this.hovered].slice(0, 80);
    this.ring(pen, this.hovered, 6, ink);
    Object.assign(pen, { font: `600 13px ${family}`, fillStyle: ink });
    const width = pen.measureText(text).width + 14;
    pen.beginPath();
    pen.roundRect(x - width / 2, y - 33, width, 22, 5);
    pen.fill();
    pen.fillStyle = ground;
    pen.fillText(text, x - width / 2 + 7, y - 22);
  }
}

function calm(): boolean {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}
