// The one camera. Its view is in the map's own numbers, so it holds in a window of any size.

import { interpolateZoom, type ZoomView } from "d3-interpolate";
import { noteView } from "../state";

/** The side of the square that the server's points fill. */
export const side = 100_000;

export type Point = [x: number, y: number];

/** The point in the middle, and how many times larger than the whole map it is shown. */
export interface View {
  x: number;
  y: number;
  zoom: number;
}

export const whole: View = { x: side / 2, y: side / 2, zoom: 1 };
const [minZoom, maxZoom] = [0.5, 500];
const flightTime = 700;

export function parseView(text: string): View | undefined {
  const [x, y, zoom] = text.split(",").map(Number);
  return isFinite(x + y + zoom) ? { x, y, zoom: clampZoom(zoom) } : undefined;
}

export function formatView({ x, y, zoom }: View): string {
  return `${Math.round(x)},${Math.round(y)},${zoom.toFixed(2)}`;
}

export function clampZoom(zoom: number): number {
  return Math.max(minZoom, Math.min(maxZoom, zoom));
}

export function isCalm(): boolean {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

export class Camera {
  view = whole;
  width = 1;
  height = 1;
  /** It is asked at each frame, so the camera stays with words that move. */
  private goal = (): View => whole;
  private flight?: { from: View; start: number };

  constructor(private readonly redraw: () => void) {}

  follow(goal: () => View, flies = true): void {
    this.goal = goal;
    this.flight = flies && !isCalm() ? { from: this.view, start: performance.now() } : undefined;
    this.redraw();
  }

  /** Goes where the user wants, and stays there. */
  flyTo(view: View, flies = true): void {
    this.follow(() => view, flies);
    noteView(formatView(view));
  }

  jumpTo(view: View): void {
    this.flyTo(view, false);
    this.view = view;
  }

  /** Zooms about a point of the screen, by default the middle. */
  zoomBy(factor: number, about?: Point): void {
    const from = about ? this.view : this.goal();
    const [x, y] = about ? this.toMap(about) : [from.x, from.y];
    const zoom = clampZoom(from.zoom * factor);
    const shrink = from.zoom / zoom;
    this.flyTo({ x: x + (from.x - x) * shrink, y: y + (from.y - y) * shrink, zoom });
  }

  /** Moves by so many pixels. */
  panBy(right: number, up: number): void {
    const { x, y, zoom } = this.view;
    this.jumpTo({ x: x + right / this.scale, y: y + up / this.scale, zoom });
  }

  /** Sets the view for a frame. */
  advance(now: number): void {
    const goal = this.goal();
    const time = this.flight ? Math.max(0, now - this.flight.start) / flightTime : 1;
    if (!this.flight || time >= 1) {
      [this.view, this.flight] = [goal, undefined];
      return;
    }
    // Whole numbers keep the path's formula from dividing by a tiny distance.
    const windowOf = (view: View): ZoomView => [Math.round(view.x), Math.round(view.y), side / view.zoom];
    const [x, y, width] = interpolateZoom(windowOf(this.flight.from), windowOf(goal))(time * time * (3 - 2 * time));
    this.view = { x, y, zoom: side / width };
    this.redraw();
  }

  /** The pixels in one of the map's units. */
  get scale(): number {
    return (this.view.zoom * 0.9 * Math.min(this.width, this.height)) / side;
  }

  get middle(): Point {
    return [this.width / 2, this.height / 2];
  }

  toScreen([x, y]: Point): Point {
    return [this.width / 2 + (x - this.view.x) * this.scale, this.height / 2 - (y - this.view.y) * this.scale];
  }

  toMap([x, y]: Point): Point {
    return [this.view.x + (x - this.width / 2) / this.scale, this.view.y - (y - this.height / 2) / this.scale];
  }
}

/** Returns the view of at least a share of some points, around a centre or else the middle of those. */
export function viewOf(points: Point[], share: number, maxZoom: number, centre?: Point): View {
  if (points.length === 0) return whole;
  const quantile = (values: number[], q: number): number => values.sort((a, b) => a - b)[Math.round((values.length - 1) * q)];
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [x, y] = centre ?? [xs, ys].map((values) => (quantile(values, (1 - share) / 2) + quantile(values, (1 + share) / 2)) / 2);
  const reach = quantile(points.map((point) => Math.max(Math.abs(point[0] - x), Math.abs(point[1] - y))), share);
  const zoom = Math.min(maxZoom, (0.36 * side) / reach);
  return zoom < 1 && !centre ? whole : { x, y, zoom: Math.max(1, zoom) };
}
