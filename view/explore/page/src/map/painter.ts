// Draws a scene as the camera sees it, and remembers where each word went.

import { sample } from "../atlas";
import { css, grey, pack } from "../colours";
import type { Camera, Point } from "./camera";
import { Dots } from "./dots";
import { Labels, type Box } from "./labels";
import type { Scene } from "./map";

/** Labels are sought among only so many of the first words in view. */
const labelCandidates = 20_000;

export class Painter {
  private readonly pen: CanvasRenderingContext2D;
  private readonly dots: Dots;
  private labels?: Labels;
  /** x and y of each word on the screen. */
  private screen = new Float32Array(0);
  /** The words that can be pointed at: the members in view. */
  private visible: number[] = [];
  /** Where each lit word is marked, which for one out of view is at the edge. */
  private marks = new Map<number, Point>();

  constructor(private readonly canvas: HTMLCanvasElement, below: HTMLCanvasElement, private readonly camera: Camera) {
    this.pen = canvas.getContext("2d") as CanvasRenderingContext2D;
    this.dots = new Dots(below);
  }

  resize(): void {
    const { width, height } = this.camera;
    this.canvas.width = width * devicePixelRatio;
    this.canvas.height = height * devicePixelRatio;
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.dots.resize(width, height);
  }

  clear(): void {
    this.erase();
    this.dots.show();
  }

  private erase(): void {
    this.pen.clearRect(0, 0, this.camera.width, this.camera.height);
    this.dots.fill(pack((getComputedStyle(document.body).backgroundColor.match(/\d+/g) ?? []).map(Number)));
  }

  shownAt(word: number): Point {
    return this.marks.get(word) ?? this.at(word);
  }

  /** Returns the word whose mark or label is at a point, or else the nearest within reach, or −1. */
  wordAt([x, y]: Point, reach = 12): number {
    const nearest = (words: Iterable<number>, limit: number): number | undefined => {
      let best;
      for (const word of words) {
        const [wordX, wordY] = this.shownAt(word);
        const distance = Math.hypot(wordX - x, wordY - y);
        if (distance < limit) [best, limit] = [word, distance];
      }
      return best;
    };
    return nearest(this.marks.keys(), 6) ?? this.labels?.wordAt(x, y) ?? nearest(this.visible, reach) ?? -1;
  }

  /** region is the left, bottom, right and top of a selection, or empty. */
  draw(scene: Scene, points: Float32Array, region: number[]): void {
    const { pen, camera } = this;
    const { color: ink, backgroundColor: ground, fontFamily } = getComputedStyle(document.body);
    const isDimmed = scene.strong.length + scene.others.length > 0;
    const rest = this.place(scene, points);
    const spacing = (camera.view.zoom * Math.min(camera.width, camera.height)) / Math.sqrt(points.length / 2);
    const radius = Math.max(0.9, Math.min(3.6, 0.7 * Math.sqrt(spacing)));
    this.erase();
    this.dots.draw(rest, this.screen, () => grey, radius, 0.14);
    this.dots.draw(this.visible, this.screen, (word) => scene.colours[word], radius, isDimmed ? 0.33 : 0.72);
    this.dots.show();

    if (region.length === 4) this.drawRegion(region, ink);
    const covers = this.covers();
    const labels = (this.labels = new Labels(pen, camera.width, camera.height, fontFamily));
    covers.forEach((cover) => labels.block(cover, 1));
    this.drawLit(scene, covers, labels, ink, ground);
    labels.style(14, 700, ink, ground);
    const hasCaptions = this.drawCaptions(scene, labels);
    labels.style(12, 400, ink, ground);
    pen.globalAlpha = isDimmed || hasCaptions ? 0.55 : 0.95;
    for (const word of this.visible.slice(0, labelCandidates)) {
      if (!this.marks.has(word)) labels.write(word, scene.atlas.texts[word], ...this.at(word), false);
    }
    pen.globalAlpha = 1;
  }

  private at(word: number): Point {
    return [this.screen[2 * word], this.screen[2 * word + 1]];
  }

  /** Finds the words on the screen, and returns those in view that are not members. */
  private place({ members }: Scene, points: Float32Array): number[] {
    const { width, height, scale } = this.camera;
    const [left, top] = this.camera.toScreen([0, 0]);
    const isMember = new Uint8Array(points.length / 2).fill(members ? 0 : 1);
    members?.forEach((word) => (isMember[word] = 1));
    if (this.screen.length !== points.length) this.screen = new Float32Array(points.length);
    const rest: number[] = [];
    this.visible = [];
    for (let word = 0; word < isMember.length; word++) {
      const x = (this.screen[2 * word] = left + scale * points[2 * word]);
      const y = (this.screen[2 * word + 1] = top - scale * points[2 * word + 1]);
      if (x >= 0 && x < width && y >= 0 && y < height) (isMember[word] ? this.visible : rest).push(word);
    }
    return rest;
  }

  /** Returns where the toolbar and the footer hide the map. */
  private covers(): Box[] {
    const origin = this.canvas.getBoundingClientRect();
    return [...document.querySelectorAll(".cover")].map((cover) => {
      const { x, y, width, height } = cover.getBoundingClientRect();
      return { x: x - origin.x, y: y - origin.y, width, height };
    });
  }

  /** Returns the last point in plain view on the way from the middle to a word, or nothing if the word itself is in view. */
  private edgeToward(word: number, covers: Box[]): Point | undefined {
    const margin = 8;
    const { width, height, middle } = this.camera;
    const isWithin = ([x, y]: Point, box: Box, grow: number): boolean =>
      x > box.x - grow && x < box.x + box.width + grow && y > box.y - grow && y < box.y + box.height + grow;
    const isSeen = (point: Point): boolean => isWithin(point, { x: 0, y: 0, width, height }, -margin) && !covers.some((cover) => isWithin(point, cover, margin));
    const [x, y] = this.at(word);
    if (isSeen([x, y])) return undefined;
    const angle = Math.atan2(y - middle[1], x - middle[0]);
    const after = (distance: number): Point => [middle[0] + distance * Math.cos(angle), middle[1] + distance * Math.sin(angle)];
    let distance = 0;
    while (isSeen(after(distance + 4))) distance += 2;
    return after(distance);
  }

  private drawRegion([left, bottom, right, top]: number[], ink: string): void {
    const [x, y] = this.camera.toScreen([left, top]);
    Object.assign(this.pen, { strokeStyle: ink, lineWidth: 1 });
    this.pen.setLineDash([5, 4]);
    this.pen.strokeRect(x, y, (right - left) * this.camera.scale, (top - bottom) * this.camera.scale);
    this.pen.setLineDash([]);
  }

  private drawLit({ atlas, colours, strong, others, lines }: Scene, covers: Box[], labels: Labels, ink: string, ground: string): void {
    const { pen } = this;
    Object.assign(pen, { strokeStyle: ink, lineWidth: 1, globalAlpha: lines.length > 4 ? 0.22 : 0.7 });
    pen.beginPath();
    for (const [from, to] of lines) {
      pen.moveTo(...this.at(from));
      pen.lineTo(...this.at(to));
    }
    pen.stroke();
    pen.globalAlpha = 1;
    this.marks.clear();
    for (const word of [...others, ...strong]) {
      const isStrong = strong.includes(word);
      const edge = this.edgeToward(word, covers);
      this.marks.set(word, edge ?? this.at(word));
      Object.assign(pen, { fillStyle: css(colours[word]), strokeStyle: isStrong ? ink : ground, lineWidth: 1.5 });
      pen.beginPath();
      if (edge) this.traceArrow(edge, this.at(word));
      else pen.arc(...this.at(word), isStrong ? 6 : 4.5, 0, 2 * Math.PI);
      pen.fill();
      pen.stroke();
    }
    for (const [x, y] of strong.map((word) => this.shownAt(word))) labels.block({ x: x - 2, y: y - 2, width: 4, height: 4 });
    labels.style(17, 700, ink, ground);
    for (const word of strong) labels.write(word, atlas.texts[word], ...this.shownAt(word), true);
    labels.style(13, 600, ink, ground);
    for (const word of others) labels.write(word, atlas.texts[word], ...this.shownAt(word), true);
  }

  /** Writes each cluster's caption where its words in view are thickest. It reports whether there are any. */
  private drawCaptions({ atlas, captions }: Scene, labels: Labels): boolean {
    if (captions.length === 0) return false;
    for (const [cluster, words] of Map.groupBy(this.visible, (word) => atlas.clusterOf[word])) {
      const points = sample(words, 60).map((word) => this.at(word));
      const crowding = points.map(([x, y]) => points.reduce((sum, [otherX, otherY]) => sum + 1 / (30 + Math.hypot(otherX - x, otherY - y)), 0));
      labels.write(-1, captions[cluster], ...points[crowding.indexOf(Math.max(...crowding))], true);
    }
    return true;
  }

  private traceArrow([x, y]: Point, [towardX, towardY]: Point): void {
    const angle = Math.atan2(towardY - y, towardX - x);
    for (const turn of [0, 2.4, -2.4]) this.pen.lineTo(x + 8 * Math.cos(angle + turn), y + 8 * Math.sin(angle + turn));
    this.pen.closePath();
  }
}
