// The words of a model's map, with their clusters and points. A word's place is its number in the map.

import type { Api, Parameters } from "./api";
import { list, type State } from "./state";
import { keyOf, labelOf, textOfKey, type Word } from "./words";

export interface Cluster {
  cluster: number;
  size: number;
  typical: Word[];
}

/** A layout as far as it has come. done reaches 1. */
export interface Frame {
  done: number;
  points: number[];
}

export class Atlas {
  readonly texts: string[];
  private readonly places: Map<string, number>;
  private readonly finished = new Map<string, Frame>();

  static load(api: Api): Promise<Atlas> {
    return api.once("atlas", async (lasting) => {
      const { words, clusters, names } = await lasting.get<{ words: Word[]; clusters: number[]; names: Cluster[] }>("map/words");
      return new Atlas(words, clusters, names);
    });
  }

  private constructor(readonly words: Word[], readonly clusterOf: number[], readonly clusters: Cluster[]) {
    this.texts = words.map(labelOf);
    this.places = new Map(words.map((word, place) => [keyOf(word), place]));
  }

  /** Returns a word's place, or −1. */
  placeOf(key: string): number {
    return this.places.get(key) ?? -1;
  }

  /** Returns the places of those words that are on the map. */
  placesOf(words: Word[] = []): number[] {
    return words.map((word) => this.placeOf(keyOf(word))).filter((place) => place >= 0);
  }

  labelOfKey(key: string): string {
    return this.texts[this.placeOf(key)] ?? textOfKey(key);
  }

  isFinished(layout: string): boolean {
    return this.finished.has(layout);
  }

  async frame(api: Api, layout: string): Promise<Frame> {
    const frame = this.finished.get(layout) ?? (await api.get<Frame>("map", { method: layout }));
    if (frame.done === 1) this.finished.set(layout, frame);
    return frame;
  }
}

/** Returns at most n of some places, evenly spread. */
export function sample(places: number[], n: number): number[] {
  const step = Math.ceil(places.length / n);
  return places.filter((_, i) => i % step === 0);
}

/** The parameters of the words that the filter leaves. */
export function filtered({ layout, where }: State): Parameters {
  return { method: layout, where: list(where) };
}

/** The parameters of those of them that are in the chosen cluster or region. */
export function selected(state: State): Parameters {
  return { ...filtered(state), cluster: state.cluster, region: state.region && `[${state.region}]` };
}
