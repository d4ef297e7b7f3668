// A word's neighbours in several models.

import type { Api, Described, Model, Scored } from "../api";
import { el } from "../dom";
import { failure, ranking, remarks } from "../parts";
import { go, list } from "../state";
import { keyOf, keyOfText, labelOf, textOfKey } from "../words";
import { star, type Panel } from "./panel";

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
  async show({ state, model, models, api }) {
    const without = list(state.without);
    const boxes = choices(models, without);
    if (!state.word) return { content: [boxes, el("p", {}, "Search for a word to see its neighbours in each model.")] };
    const included = models.filter(({ name }) => !without.includes(keyOfText(name)));
    const columns = await Promise.all(included.map((one) => columnOf(api.of(one), one, state.word)));
    const mapped = columns.find((column) => column.model === model) ?? (await columnOf(api, model, state.word));
    return {
      content: [
        boxes,
        el("h2", {}, mapped.chosen ? labelOf(mapped.chosen) : textOfKey(state.word)),
        el("p", {}, "Coloured words are in one list only."),
        el("div", { class: "columns" }, ...columns.map((column) => drawColumn(column, columns))),
      ],
      ...(mapped.chosen && star(mapped.chosen, mapped.near)),
    };
  },
};
