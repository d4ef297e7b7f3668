// What the pointer, fingers and keys do on the map.

import { select } from "d3-selection";
import { zoom, zoomIdentity, type D3ZoomEvent } from "d3-zoom";
import { byId } from "../dom";
import { go } from "../state";
import { clampZoom, formatView, whole, type Camera, type Point } from "./camera";
import type { WordMap } from "./map";

/** A click waits so many milliseconds for a second one. */
const doubleClickTime = 300;

const selectButton = byId("select");

export function addGestures(map: WordMap, choose: (key: string) => void): void {
  const { canvas, camera } = map;
  const chooseOrDrop = (key: string): void => (key ? choose(key) : go({ word: "", view: formatView(camera.view) }));
  addPanning(canvas, camera);
  addSelecting(canvas, camera);

  let click: ReturnType<typeof setTimeout> | undefined;
  canvas.addEventListener("click", (event) => {
    clearTimeout(click);
    const key = map.keyAt(pointOf(event));
    if (event.detail < 2) click = setTimeout(() => chooseOrDrop(key), doubleClickTime);
  });
  canvas.addEventListener("dblclick", (event) => camera.zoomBy(2, pointOf(event)));
  canvas.addEventListener("pointermove", (event) => map.pointOut(event.buttons === 0 ? pointOf(event) : ""));
  canvas.addEventListener("pointerleave", () => map.pointOut(""));

  const step = 80;
  const keys: Record<string, (() => void) | undefined> = {
    ArrowLeft: () => camera.panBy(-step, 0),
    ArrowRight: () => camera.panBy(step, 0),
    ArrowUp: () => camera.panBy(0, step),
    ArrowDown: () => camera.panBy(0, -step),
    "+": () => camera.zoomBy(2),
    "=": () => camera.zoomBy(2),
    "-": () => camera.zoomBy(0.5),
    "0": () => camera.flyTo(whole),
    s: () => selectRegion(camera, [0, 0], [camera.width, camera.height]),
    Enter: () => chooseOrDrop(map.keyAt(camera.middle, Infinity)),
    Escape: () => chooseOrDrop(""),
  };
  canvas.addEventListener("keydown", (event) => {
    const action = keys[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
}

function pointOf(event: MouseEvent): Point {
  return [event.offsetX, event.offsetY];
}

function isSelecting(event: MouseEvent): boolean {
  return event.shiftKey || selectButton.ariaPressed === "true";
}

/** d3 reads drags, wheels and pinches. Only each step of its transform is used, so it holds no view of its own. */
function addPanning(canvas: HTMLCanvasElement, camera: Camera): void {
  type Step = D3ZoomEvent<HTMLCanvasElement, unknown>;
  let before = zoomIdentity;
  const reader = zoom<HTMLCanvasElement, unknown>()
    .clickDistance(4)
    .filter((event: MouseEvent) => event.type === "wheel" || (!event.button && !isSelecting(event)))
    .on("zoom", ({ transform, sourceEvent }: Step) => {
      const zoom = (camera.view.zoom * transform.k) / before.k;
      const [x, y] = camera.toMap(before.apply(transform.invert(camera.middle)));
      before = transform;
      if (sourceEvent && zoom === clampZoom(zoom)) camera.jumpTo({ x, y, zoom });
    })
    .on("end", ({ sourceEvent }: Step) => sourceEvent && reader.transform(select(canvas), zoomIdentity));
  select(canvas).call(reader).on("dblclick.zoom", null);
}

function selectRegion(camera: Camera, corner: Point, opposite: Point): void {
  const [[x0, y0], [x1, y1]] = [camera.toMap(corner), camera.toMap(opposite)];
  const region = [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)].map(Math.round).join(",");
  go({ region, cluster: "", word: "", query: "", tab: "", view: formatView(camera.view) });
}

/** Dragging with Shift, or after pressing Select, selects a region. */
function addSelecting(canvas: HTMLCanvasElement, camera: Camera): void {
  const marquee = byId("marquee");
  let corner: Point | undefined;
  let hasDragged = false;
  selectButton.addEventListener("click", () => (selectButton.ariaPressed = String(selectButton.ariaPressed !== "true")));
  canvas.addEventListener("pointerdown", (event) => {
    corner = event.button === 0 && isSelecting(event) ? pointOf(event) : undefined;
    hasDragged = false;
    if (corner) canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!corner) return;
    const [[x0, y0], [x1, y1]] = [corner, pointOf(event)];
    hasDragged ||= Math.hypot(x1 - x0, y1 - y0) > 4;
    marquee.hidden = !hasDragged;
    Object.assign(marquee.style, { left: `${Math.min(x0, x1)}px`, top: `${Math.min(y0, y1)}px`, width: `${Math.abs(x1 - x0)}px`, height: `${Math.abs(y1 - y0)}px` });
  });
  canvas.addEventListener("pointerup", (event) => {
    if (!corner || !hasDragged) return;
    selectButton.ariaPressed = "false";
    selectRegion(camera, corner, pointOf(event));
  });
  canvas.addEventListener("lostpointercapture", () => ([corner, marquee.hidden] = [undefined, true]));
  canvas.addEventListener("click", (event) => hasDragged && event.stopImmediatePropagation());
}
