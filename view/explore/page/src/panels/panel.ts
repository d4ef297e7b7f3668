// A panel is a tab. It turns the state into content, and into what to light on the map.

import type { Api, Model } from "../api";
import type { Atlas } from "../atlas";
import { el } from "../dom";
import type { Field } from "../field";
import type { Change, State } from "../state";
import type { Word } from "../words";

export interface Context {
  state: State;
  model: Model;
  models: Model[];
  api: Api;
}

export interface Shown {
  content: Node[];
  strong?: Word[];
  others?: Word[];
  lines?: [Word, Word][];
  /** Keeps the first strong word in the middle of the map. */
  centred?: boolean;
  /** The places of the only words to show in colour. */
  members?: number[];
  /** What to write on each cluster. */
  captions?: string[];
}

export interface Panel {
  title(model: Model): string;
  /** By default it suits every model. */
  suits?(model: Model, models: Model[]): boolean;
  fields?: Field[];
  /** Returns a placeholder for each field. */
  examples?(atlas: Atlas): string[];
  /** Returns what choosing a word does here. By default the first tab shows it. */
  choose?(key: string, state: State): Change;
  show(context: Context): Promise<Shown>;
}

export function hint(text: string): Shown {
  return { content: [el("p", {}, text)] };
}

/** Lights a word, and draws a line to each of some others. */
export function star(centre: Word, others: Word[]): Omit<Shown, "content"> {
  return { strong: [centre], others, lines: others.map((other) => [centre, other]), centred: true };
}
