// Pieces that the panels share.

import { NoAnswer, Refusal, type Described, type Scored } from "./api";
import { css, type Colour } from "./colours";
import { button, el } from "./dom";
import { correction, go, type Change } from "./state";
import { keyOf, labelOf, type Word } from "./words";

/** The sidebar chooses the word on a click, and points it out on the map. */
export function wordButton(className: string, word: Word, ...rest: Node[]): HTMLElement {
  return el("button", { type: "button", class: className, "data-key": keyOf(word), title: labelOf(word) }, el("bdi", {}, labelOf(word)), ...rest);
}

export function chips(words: Word[]): HTMLElement {
  return el("div", {}, ...words.map((word) => wordButton("chip", word)));
}

export function rows(...entries: Node[]): HTMLElement {
  return el("ol", {}, ...entries.map((entry) => el("li", {}, entry)));
}

export function swatch(colour: Colour): HTMLElement {
  const dot = el("i", { class: "swatch" });
  dot.style.background = css(colour);
  return dot;
}

export function back(title: string, change: Change): HTMLElement {
  return button("link back", () => go(change), `‹ ${title}`);
}

export function facts(pairs: [string, unknown][]): HTMLElement {
  return el("dl", {}, ...pairs.flatMap(([name, value]) => [el("dt", {}, name), el("dd", {}, String(value))]));
}

/** Lists words with a bar for their score, or with their place on a track between the first and the last. */
export function ranking(words: Scored[], kind: "bar" | "track" = "bar"): HTMLElement {
  if (words.length === 0) return el("p", {}, "None.");
  const scores = words.flatMap((word) => [word.score, ...(word.interval ?? [])]);
  const [low, high] = kind === "bar" ? [0, Math.max(1, ...scores)] : [Math.min(...scores), Math.max(...scores)];
  const percent = (score: number): number => 100 * Math.max(0, (score - low) / (high - low));
  const span = (tag: "i" | "b", from: number, to: number): HTMLElement => {
    const mark = el(tag);
    Object.assign(mark.style, { left: `${percent(from)}%`, right: `${100 - percent(to)}%` });
    return mark;
  };
  const entries = words.map((word) => {
    const { score, interval, recurs } = word;
    const gauge = el("span", { class: kind }, span("i", kind === "bar" ? low : score, score), ...(interval ? [span("b", ...interval)] : []));
    const spread = [interval?.map((end) => end.toFixed(2)).join(" to "), recurs !== undefined && `${Math.round(100 * recurs)}%`].filter(Boolean);
    return wordButton("row", word, gauge, el("small", {}, score.toFixed(2)), ...spread.map((text, i) => el("small", { class: i ? "recurs" : "interval" }, `${text}`)));
  });
  return el("div", {}, ...spreadKey(words), rows(...entries));
}

function spreadKey(words: Scored[]): HTMLElement[] {
  if (!words.some((word) => word.interval)) return [];
  const recurs = words.some((word) => word.recurs !== undefined) ? ", and the share of them that list the word" : "";
  return [el("p", { class: "key" }, `With the 95% interval over the runs${recurs}.`)];
}

/** Says how some words were understood, and whether a search for their neighbours may have missed any. */
export function remarks(terms: Described[], found: Scored[] = []): HTMLElement[] {
  const notes = new Set(terms.flatMap((term) => term.notes ?? []));
  if (found[0]?.approximate) notes.add("found by the approximate index");
  return [...notes].map((note) => el("p", { class: "remark" }, note));
}

export function failure(error: unknown): HTMLElement[] {
  const message = el("p", { class: "error" }, (error as Error).message);
  if (error instanceof NoAnswer) return [message, button("chip", () => go({}), "Try again")];
  if (!(error instanceof Refusal) || error.suggestions.length === 0) return [message];
  const choices = error.suggestions.map((word) => button("chip", () => go(correction(error.key, keyOf(word))), el("bdi", {}, labelOf(word))));
  return [message, el("h3", {}, "Did you mean"), el("div", {}, ...choices)];
}
