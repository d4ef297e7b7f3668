// Loads a model's map, and follows t-SNE while it runs.

import { address, get, keyOf, labelOf, type ModelInfo, type Word } from "./api";
import { ofCluster, ofRank, rampCSS } from "./colours";
import { byId, count, el } from "./dom";
import type { WordMap } from "./map";
import type { State } from "./state";

export class Atlas {
  readonly texts: string[];
  private readonly places: Map<string, number>;

  constructor(readonly words: Word[], readonly clusters: number[]) {
    this.texts = words.map(labelOf);
    this.places = new Map(words.map((word, i) => [word.word_base64 ? keyOf(word) : ` ${word.word}`, i]));
  }

  /** Returns a word's place in the map, or −1. */
  find(word: Word): number {
    return this.places.get(word.word_base64 ? keyOf(word) : ` ${word.word}`) ?? -1;
  }
}

const atlases = new Map<string, Promise<Atlas>>();

export function atlasOf(model: string): Promise<Atlas> {
  const atlas = atlases.get(model) ?? get<{ words: Word[]; clusters: number[] }>("map/words", { model }).then((m) => new Atlas(m.words, m.clusters));
  atlases.set(model, atlas);
  return atlas;
}

let following = 0;

/** Shows the map that the state asks for, until the next call. It calls moved after each change. */
export async function follow(map: WordMap, state: State, info: ModelInfo, moved: (done: boolean) => void): Promise<void> {
  const turn = ++following;
  const parameters = { model: state.model, method: state.layout };
  const [status, progress, scale] = [byId("status"), byId<HTMLProgressElement>("progress"), byId("scale")];
  const ramp = el("i");
  ramp.style.background = rampCSS;
  scale.replaceChildren("rare ", ramp, " frequent");
  scale.hidden = !state.colour;
  byId<HTMLAnchorElement>("export").href = address("map.csv", parameters);
  try {
    const { texts, clusters } = await atlasOf(state.model);
    const shown = texts.length < info.words ? `The first ${count(texts.length)} of ${count(info.words)} words` : `All ${count(info.words)} words`;
    for (let first = true; ; first = false) {
      const { done, points } = await get<{ done: number; points: number[] }>("map", parameters);
      if (turn !== following) return;
      if (first) map.setWords(texts, clusters.map((cluster, i) => (state.colour ? ofRank(i, texts.length) : ofCluster(cluster))));
      map.setPoints(points, done < 1 ? 0 : 600); // gliding all the while would take the processor from t-SNE
      status.textContent = done < 1 ? `${shown} · refining` : shown;
      Object.assign(progress, { value: done, hidden: done === 1 });
      moved(done === 1);
      if (done === 1) return;
      await new Promise((resolve) => setTimeout(resolve, 500));
    }
  } catch (error) {
    status.textContent = (error as Error).message;
  }
}
