// How a model was made.

import { nounOf } from "../api";
import { count, el, svg } from "../dom";
import { facts } from "../parts";
import type { Panel } from "./panel";

export const about: Panel = {
  title: () => "Model",
  async show({ model }) {
    const { name, kind, words, dim, tokens, labels, options, loss } = model;
    const all = { kind, [`${nounOf(model)}s`]: count(words), dim, tokens: tokens && count(tokens), labels: labels?.join(", "), ...options };
    const known = Object.entries(all).filter(([, value]) => value !== undefined);
    const spelled = known.map(([fact, value]): [string, unknown] => [fact.replaceAll("_", "-"), typeof value === "object" ? JSON.stringify(value) : value]);
    return { content: [el("h2", {}, name), el("h3", {}, "Options"), facts(spelled), ...(loss ? [el("h3", {}, "Loss"), curve(loss)] : [])] };
  },
};

function curve(losses: number[]): Element {
  if (losses.length === 1) return el("p", {}, `${losses[0].toPrecision(4)} after one epoch`);
  const [left, right, top, bottom] = [44, 340, 8, 130];
  const [low, high] = losses.reduce(([a, b], loss) => [Math.min(a, loss), Math.max(b, loss)], [Infinity, -Infinity]);
  const points = losses.map((loss, i) => `${left + ((right - left) * i) / (losses.length - 1)},${bottom - ((bottom - top) * (loss - low)) / (high - low || 1)}`);
  const text = (x: number, y: number, anchor: string, words: string): SVGElement => svg("text", { x: `${x}`, y: `${y}`, "text-anchor": anchor }, words);
  return svg(
    "svg",
    { viewBox: "0 0 348 152", role: "img", "aria-label": `The loss goes from ${losses[0].toPrecision(4)} to ${losses[losses.length - 1].toPrecision(4)}` },
    svg("path", { d: `M${left} ${top}V${bottom}H${right}` }),
    svg("polyline", { points: points.join(" ") }),
    text(left - 6, top + 4, "end", high.toPrecision(4)),
    text(left - 6, bottom + 4, "end", low.toPrecision(4)),
    text(left, bottom + 18, "start", "epoch 1"),
    text(right, bottom + 18, "end", `${losses.length}`),
  );
}
