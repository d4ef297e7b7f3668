// What changed from one model to the next.

import { unlessRefusal, type Api, type Model } from "../api";
import { el } from "../dom";
import { rows, wordButton } from "../parts";
import { keyOf, keyOfText, labelOf, type Word } from "../words";
import type { Shown } from "./panel";

export interface Change extends Word {
  change: number;
  interval?: [number, number];
  changed: boolean;
  lost: Word[];
  gained: Word[];
}

function figureOf({ change, interval }: Change): string {
  return change.toFixed(1) + (interval ? ` (${interval.map((end) => end.toFixed(1)).join(" to ")})` : "");
}

/** Returns a word's change, unless it is not among the frequent words that both models have. */
export async function changeOf(api: Api, word: Word, before: Model, after: Model): Promise<Change | undefined> {
  const changes = await api.of(after).get<Change[]>("changes", { since: keyOfText(before.name), word: keyOf(word) }).catch(unlessRefusal);
  return changes?.[0];
}

export function verdict(change: Change, before: Model, after: Model): HTMLElement {
  const finding = change.changed ? "Changed" : "No clear change";
  return el("p", { class: change.changed ? "remark changed" : "remark" }, `${finding} from ${before.name} to ${after.name}: ${figureOf(change)}`);
}

export async function mostChanged(api: Api, before: Model, after: Model): Promise<Shown> {
  const changes = await api.of(after).get<Change[]>("changes", { since: keyOfText(before.name), n: 50 });
  const some = (words: Word[]): string => words.slice(0, 3).map(labelOf).join(", ") || "none";
  const entries = changes.map((change) =>
    el(
      "div",
      { class: change.changed ? "change changed" : "change" },
      wordButton("row", change, el("small", {}, figureOf(change))),
      el("p", {}, `${some(change.lost)} → ${some(change.gained)}`),
    ),
  );
  const key = "In standard deviations of words as frequent, with the neighbours lost and gained. Coloured words have clearly changed.";
  return {
    content: [el("h3", {}, `What changed from ${before.name} to ${after.name}`), el("p", { class: "key" }, key), rows(...entries)],
    others: changes.filter((change) => change.changed),
  };
}
