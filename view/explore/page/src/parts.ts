// Pieces that the panels share.

import { Failure, keyOf, labelOf, type Scored, type Understood, type Word } from "./api";
import { button, el, svg } from "./dom";
import { go, read } from "./state";

/** Shows a word, and stays in a tab that is about one word. */
export function choose(key: string): void {
  const { tab } = read();
  go({ word: key, tab: tab === "compare" || tab === "senses" ? tab : "" });
}

/** Lets the map point out the word that the pointer or the focus is on. */
export const pointer = { on: (word?: Word): void => void word };

export function wordButton(className: string, word: Word, ...rest: Node[]): HTMLElement {
  const b = button(className, () => choose(keyOf(word)), el("bdi", {}, labelOf(word)), ...rest);
  for (const event of ["mouseenter", "focus"]) b.addEventListener(event, () => pointer.on(word));
  for (const event of ["mouseleave", "blur"]) b.addEventListener(event, () => pointer.on());
  return b;
}

export function chips(words: Word[]): HTMLElement {
  return el("div", {}, ...words.map((word) => wordButton("chip", word)));
}

/** Lists words with a bar for their score, or with their place on a track between the first and the last. */
export function ranking(words: Scored[], kind: "bar" | "track" = "bar"): HTMLElement {
  const [low, high] = kind === "bar" ? [0, 1] : [words[0].score, words[words.length - 1].score];
  const rows = words.map((word) => {
    const mark = el("i");
    mark.style[kind === "bar" ? "width" : "left"] = `${100 * Math.max(0, (word.score - low) / (high - low))}%`;
    return el("li", {}, wordButton("row", word, el("span", { class: kind }, mark), el("small", {}, word.score.toFixed(2))));
  });
  return el("ol", {}, ...rows);
}

export function remarks({ parts = {}, from_ngrams: built }: Understood = {}): HTMLElement[] {
  const lines = Object.entries(parts).map(([text, list]) => `${text} is the mean of ${list.join(", ")}.`);
  if (built) lines.push(`Built from n-grams, as not in the vocabulary: ${built.join(", ")}.`);
  return lines.map((line) => el("p", {}, line));
}

export function failure(error: unknown): HTMLElement[] {
  const near = error instanceof Failure ? error.suggestions : [];
  const message = el("p", { class: "error" }, (error as Error).message);
  return near.length > 0 ? [message, el("h3", {}, "Near spellings"), chips(near)] : [message];
}

export function curve(losses: number[]): SVGElement {
  const [left, right, top, bottom] = [44, 340, 8, 130];
  const [low, high] = losses.reduce(([a, b], loss) => [Math.min(a, loss), Math.max(b, loss)], [Infinity, -Infinity]);
  const points = losses.map(
    (loss, i) => `${left + ((right - left) * i) / Math.max(1, losses.length - 1)},${bottom - ((bottom - top) * (loss - low)) / (high - low || 1)}`,
  );
  const text = (x: number, y: number, anchor: string, words: string): SVGElement => svg("text", { x: `${x}`, y: `${y}`, "text-anchor": anchor }, words);
  return svg(
    "svg",
    { viewBox: "0 0 348 152", role: "img", "aria-label": `The loss goes from ${losses[0].toPrecision(4)} to ${losses[losses.length - 1].toPrecision(4)}` },
    svg("path", { d: `M${left} ${top}V${bottom}H${right}` }),
    svg("polyline", { points: [points[0], ...points].join(" ") }),
    text(left - 6, top + 4, "end", high.toPrecision(4)),
    text(left - 6, bottom + 4, "end", low.toPrecision(4)),
    text(left, bottom + 18, "start", "epoch 1"),
    text(right, bottom + 18, "end", `${losses.length}`),
  );
}
