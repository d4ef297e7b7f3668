// The list of clusters, and the members of a cluster, of a region, or that match the filter.

import { nounOf } from "../api";
import { Atlas, selected, type Cluster } from "../atlas";
import { ofGroup } from "../colours";
import { button, count, counted, el } from "../dom";
import { back, rows, swatch, wordButton } from "../parts";
import { go } from "../state";
import { labelOf, type Word } from "../words";
import type { Context, Shown } from "./panel";

function nameOf({ typical }: Cluster): string {
  return typical.map(labelOf).join(typical.some((word) => word.columns) ? " · " : ", ");
}

export async function overview({ model, api }: Context): Promise<Shown> {
  const { clusters } = await Atlas.load(api);
  const entries = clusters.map((c) =>
    button("row cluster", () => go({ cluster: String(c.cluster) }), swatch(ofGroup(c.cluster)), el("bdi", {}, nameOf(c)), el("small", {}, count(c.size))),
  );
  return {
    content: [el("p", {}, `Search the ${nounOf(model)}s, click one on the map, or open a cluster.`), el("h3", {}, "Clusters"), rows(...entries)],
    captions: model.documents ? clusters.map(({ typical }) => typical.slice(0, 2).map(labelOf).join(", ")) : [],
  };
}

export async function members({ state, model, api }: Context): Promise<Shown> {
  const [atlas, places] = await Promise.all([Atlas.load(api), api.get<number[]>("map/places", selected(state))]);
  const cluster = state.cluster ? atlas.clusters[Number(state.cluster)] : undefined;
  const name = state.region ? "Region" : "Matches";
  const title = cluster ? el("h2", { class: "long" }, swatch(ofGroup(cluster.cluster)), nameOf(cluster)) : el("h2", {}, name);
  const file = cluster ? `cluster-${cluster.cluster}` : name.toLowerCase();
  const download = el("a", { class: "export", href: api.address("map.csv", selected(state)), download: `${file}.csv` }, "CSV");
  return {
    content: [
      back("All clusters", { cluster: "", region: "", where: "" }),
      title,
      el("p", {}, `${counted(places.length, nounOf(model))} · `, download),
      pages(places.map((place) => atlas.words[place]), nounOf(model) === "word" ? "chip" : "row"),
    ],
    members: places,
  };
}

/** Lists some of many words, and more on request. */
function pages(words: Word[], style: "chip" | "row"): HTMLElement {
  const pageSize = 200;
  const listed = el("div", { class: `members ${style}s` });
  const more = button("link", turn, "Show more");
  function turn(): void {
    listed.append(...words.slice(listed.children.length, listed.children.length + pageSize).map((word) => wordButton(style, word)));
    more.hidden = listed.children.length === words.length;
  }
  turn();
  return el("div", {}, listed, more);
}
