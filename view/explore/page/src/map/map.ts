// The map: where its words are, where the camera looks, and what the pointer is on.

import { sample, type Atlas, type Frame } from "../atlas";
import { byId } from "../dom";
import { list, read } from "../state";
import { keyOf } from "../words";
import { Camera, isCalm, parseView, viewOf, type Point, type View } from "./camera";
import { Painter } from "./painter";

/** What the map shows. Words are given by their places. */
export interface Scene {
  atlas: Atlas;
  colours: Uint32Array;
  strong: number[];
  others: number[];
  lines: number[][];
  /** Keeps the first strong word in the middle. */
  centred: boolean;
  /** The only words to show in colour, or all are. */
  members?: number[];
  /** What to write on each cluster. */
  captions: string[];
}

const glideTime = 600;

export class WordMap {
  readonly canvas = byId<HTMLCanvasElement>("map");
  readonly camera = new Camera(() => this.redraw());
  private readonly painter = new Painter(this.canvas, byId("dots"), this.camera);
  private readonly tip = byId("tip");

  private scene?: Scene;
  private frame?: Frame;
  /** x and y of each word, on their way to the frame's. */
  private points = new Float32Array(0);
  private glide?: { from: Float32Array; start: number };
  /** What the tip names: the word at a point of the screen, or a word by its key. */
  private pointed: Point | string = "";
  private isDue = false;

  constructor() {
    new ResizeObserver(() => this.resize()).observe(this.canvas);
  }

  show(scene: Scene, frame: Frame): void {
    const isSameAtlas = scene.atlas === this.scene?.atlas;
    const isFirst = !this.scene;
    this.scene = scene;
    this.move(frame, isSameAtlas);
    if (typeof this.pointed === "string") this.pointed = "";
    const held = parseView(read().view);
    this.camera.follow(() => held ?? this.viewOfLit(scene), !isFirst);
  }

  /** Moves the words. They glide only to a finished layout, since gliding all the while would take the processor from t-SNE. */
  move(frame: Frame, glides = true): void {
    if (frame === this.frame) return;
    this.frame = frame;
    this.glide = glides && frame.done === 1 && !isCalm() ? { from: this.points.slice(), start: performance.now() } : undefined;
    if (!this.glide) this.points = Float32Array.from(frame.points);
    this.redraw();
  }

  clear(): void {
    [this.scene, this.frame] = [undefined, undefined];
    this.pointOut("");
    this.redraw();
  }

  pointOut(pointed: Point | string): void {
    this.pointed = pointed;
    this.showTip();
  }

  /** Returns the key of the word at a point of the screen, or "". */
  keyAt(point: Point, reach?: number): string {
    const word = this.scene?.atlas.words[this.painter.wordAt(point, reach)];
    return word ? keyOf(word) : "";
  }

  redraw(): void {
    if (this.isDue) return;
    this.isDue = true;
    requestAnimationFrame(() => {
      this.isDue = false;
      this.draw();
    });
  }

  private viewOfLit({ atlas, strong, others, centred, members = [] }: Scene): View {
    const at = (place: number): Point => [this.points[2 * place], this.points[2 * place + 1]];
    const closest = Math.sqrt(atlas.words.length) / 6;
    const lit = [...strong, ...others].map(at);
    if (lit.length > 0) return centred ? viewOf(lit, 0.7, closest, strong.map(at)[0]) : viewOf(lit, 1, closest);
    return viewOf(sample(members, 300).map(at), 0.9, closest);
  }

  private resize(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (width * height === 0) return;
    Object.assign(this.camera, { width, height });
    this.painter.resize();
    this.draw();
  }

  private draw(): void {
    if (!this.scene || !this.frame) return this.painter.clear();
    const now = performance.now();
    if (this.glide) {
      const { from, start } = this.glide;
      const share = Math.min(1, (now - start) / glideTime);
      this.frame.points.forEach((goal, i) => (this.points[i] = from[i] + share * (goal - from[i])));
      if (share < 1) this.redraw();
      else this.glide = undefined;
    }
    this.camera.advance(now);
    this.painter.draw(this.scene, this.points, list(read().region).map(Number));
    this.showTip();
  }

  private showTip(): void {
    const { pointed, scene, painter } = this;
    const place = typeof pointed === "string" ? (scene?.atlas.placeOf(pointed) ?? -1) : painter.wordAt(pointed);
    this.tip.hidden = !scene || place < 0;
    this.canvas.classList.toggle("pointing", !this.tip.hidden);
    if (!scene || place < 0) return;
    const [x, y] = painter.shownAt(place);
    this.tip.textContent = scene.atlas.texts[place];
    const half = this.tip.offsetWidth / 2;
    const shift = Math.max(half, Math.min(this.camera.width - half, x)) - x; // keeps it on the map
    Object.assign(this.tip.style, { left: `${x + shift}px`, top: `${y}px` });
    this.tip.style.setProperty("--shift", `${shift}px`);
  }
}
