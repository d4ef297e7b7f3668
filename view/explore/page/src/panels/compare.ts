// A word's neighbours in several models, or else the words that changed most.

import type { Api, Described, Model, Scored } from "../api";
import { el } from "../dom";
import { back, failure, ranking, remarks } from "../parts";
import { go, list } from "../state";
import { keyOf, keyOfText, labelOf, textOfKey } from "../words";
import { changeOf, mostChanged, verdict } from "./changes";
import { hint, star, type Context, type Panel, type Shown } from "./panel";

interface Column {
  model: Model;
  chosen?: Described;
  near: Scored[];
  error?: unknown;
}

async function columnOf(api: Api, model: Model, word: string): Promise<Column> {
  try {
    return { model, chosen: await api.describe(word), near: await api.get<Scored[]>("similar", { word, n: 20 }) };
  } catch (error) {
    return { model, near: [], error };
  }
}

/** Offers to leave models out. */
function choices(models: Model[], without: string[]): HTMLElement {
  const boxes = models.map(({ name }) => {
    const key = keyOfText(name);
    const box = el("input", { type: "checkbox", name: key });
    box.checked = !without.includes(key);
    box.addEventListener("change", () => go({ without: (box.checked ? without.filter((other) => other !== key) : [...without, key]).join(",") }));
    return el("label", {}, box, name);
  });
  return el("div", { class: "choices" }, ...boxes);
}

function drawColumn({ model, chosen, near, error }: Column, all: Column[]): HTMLElement {
  if (!chosen) return el("div", {}, el("h3", {}, model.name), ...failure(error));
  const elsewhere = new Set(all.filter((other) => other.model !== model).flatMap((other) => other.near.map(keyOf)));
  const ranked = ranking(near);
  ranked.querySelectorAll("li").forEach((row, i) => row.classList.toggle("alone", all.length > 1 && !elsewhere.has(keyOf(near[i]))));
  return el("div", {}, el("h3", {}, model.name), ...remarks([chosen], near), ranked);
}

export const compare: Panel = {
  title: () => "Compare",
  suits: (_, models) => models.length > 1,
  choose: (word) => ({ word }),
  async show(context) {
    const without = list(context.state.without);
    const included = context.models.filter(({ name }) => !without.includes(keyOfText(name)));
    const shown = await (context.state.word ? sideBySide(context, included) : whatChanged(context, included));
    return { ...shown, content: [choices(context.models, without), ...shown.content] };
  },
};

/** Takes the step to the model on the map, or from it if it is the first. */
async function whatChanged({ model, api }: Context, included: Model[]): Promise<Shown> {
  const invitation = hint("Search for a word to see its neighbours in each model.");
  const step = Math.max(1, included.indexOf(model));
  if (included.length < 2) return invitation;
  const shown = await mostChanged(api, included[step - 1], included[step]).catch((error): Shown => ({ content: failure(error) }));
  return { ...shown, content: [...invitation.content, ...shown.content] };
}

async function sideBySide({ state, model, api }: Context, included: Model[]): Promise<Shown> {
  const columns = await Promise.all(included.map((one) => columnOf(api.of(one), one, state.word)));
  const mapped = columns.find((column) => column.model === model) ?? (await columnOf(api, model, state.word));
  const changes = await Promise.all(columns.slice(0, -1).map(({ chosen }, i) => chosen && changeOf(api, chosen, included[i], included[i + 1])));
  // On the map, the neighbours that it has in another model show where it went.
  const swapped = changes.flatMap((change) => (change?.changed ? [...change.lost.slice(0, 5), ...change.gained.slice(0, 5)] : []));
  return {
    content: [
      back("What changed", { word: "" }),
      el("h2", {}, mapped.chosen ? labelOf(mapped.chosen) : textOfKey(state.word)),
      ...changes.flatMap((change, i) => (change ? verdict(change, included[i], included[i + 1]) : [])),
      el("p", {}, "Coloured words are in one list only."),
      el("div", { class: "columns" }, ...columns.map((column) => drawColumn(column, columns))),
    ],
    ...(mapped.chosen && { ...star(mapped.chosen, [...swapped, ...mapped.near.slice(0, swapped.length > 0 ? 5 : undefined)]), centred: swapped.length === 0 }),
  };
}
