// The first tab: a word with its neighbours, or else what a query finds, or else a selection, or else all clusters.

import { nounOf, type Described, type Model, type Scored } from "../api";
import { count, counted, el } from "../dom";
import { back, facts, ranking, remarks } from "../parts";
import { list, type State } from "../state";
import { keyOf, labelOf } from "../words";
import { members, overview } from "./clusters";
import { hits, reading } from "./documents";
import { star, type Context, type Panel, type Shown } from "./panel";

export const main: Panel = {
  title: (model) => ({ word: "Word", item: "Item", document: "Document" })[nounOf(model)],
  show(context) {
    const { word, query, cluster, region, where } = context.state;
    if (word) return neighbours(context);
    if (query) return hits(context);
    return cluster || region || where ? members(context) : overview(context);
  },
};

function wayBack({ query, cluster, region, where }: State): HTMLElement {
  const before = (query && "The results") || (region && "The region") || (cluster && "The cluster") || (where && "The matches");
  return back(before || "All clusters", { word: "" });
}

async function neighbours({ state, model, api }: Context): Promise<Shown> {
  const chosen = await api.describe(state.word);
  const near = await api.get<Scored[]>("similar", { word: state.word, n: 20, where: list(state.where) });
  const about = model.documents ? [el("h2", { class: "long" }, chosen.word), await reading(api, keyOf(chosen))] : standing(chosen, model);
  return {
    content: [wayBack(state), ...about, ...remarks([chosen], near), el("h3", {}, `Nearest ${nounOf(model)}s`), ranking(near)],
    ...star(chosen, near),
  };
}

function standing(word: Described, model: Model): Node[] {
  const figures = [
    word.count && `Seen ${counted(word.count, "time")}`,
    word.rank && `rank ${count(word.rank)} of ${count(model.words)}`,
    word.columns && `id ${word.word}`,
    (word.rank ?? Infinity) > model.mapped && "not on the map",
  ];
  const columns = Object.entries(word.columns ?? {}).filter(([name]) => name !== model.labels?.[0]);
  return [el("h2", {}, labelOf(word)), el("p", {}, figures.filter(Boolean).join(" · ")), facts(columns.map(([name, cell]) => [name, cell.replaceAll("|", ", ")]))];
}
