// The ways to colour a map, each with its legend.

import { nounOf, unlessRefusal, type Api, type Model } from "./api";
import type { Atlas } from "./atlas";
import { grey, ofGroup, onRamp, palette, rampCSS, type Colour } from "./colours";
import { button, el } from "./dom";
import { swatch } from "./parts";
import { go, read } from "./state";
import { keyOfText, textOfKey } from "./words";

export interface Colouring {
  colours: Uint32Array;
  legend: (Node | string)[];
}

/** Returns a model's colourings: their names in the state, and their titles. A model's first column is its labels. */
export function colourings(model: Model, models: Model[]): [string, string][] {
  const all: [string, string][] = [["", "By cluster"]];
  if (!model.documents) all.push(["frequency", "By frequency"]);
  for (const column of model.labels?.slice(1) ?? []) all.push([`column:${keyOfText(column)}`, `By ${column}`]);
  for (const other of models) {
    if (other !== model && nounOf(other) === nounOf(model)) all.push([`change:${keyOfText(other.name)}`, `By change from ${other.name}`]);
  }
  return all;
}

/** A colouring that the server refuses leaves the map grey, and its legend says why. */
export function colouring(api: Api, atlas: Atlas, name: string): Promise<Colouring> {
  return api.once(`colour ${name}`, (lasting) =>
    load(lasting, atlas, name).catch((error: Error) => {
      unlessRefusal(error);
      return { colours: new Uint32Array(atlas.words.length).fill(grey), legend: [el("span", { class: "error" }, error.message)] };
    }),
  );
}

async function load(api: Api, atlas: Atlas, name: string): Promise<Colouring> {
  const [kind, key] = name.split(":");
  switch (kind) {
    case "frequency":
      return byFrequency(atlas.words.length);
    case "change":
      return byChange(await api.get("map/change", { since: key }));
    case "column": {
      const cells = await api.get<string[]>("map/column", { name: key });
      return byNumber(cells) ?? byCategory(textOfKey(key), cells);
    }
    default:
      return { colours: Uint32Array.from(atlas.clusterOf, ofGroup), legend: [] };
  }
}

function scale(low: string, high: string): Colouring["legend"] {
  const ramp = el("i", { class: "ramp" });
  ramp.style.background = rampCSS;
  return [el("span", {}, low, ramp, high)];
}

/** Frequency falls with rank as a power, so the colour goes by the rank's logarithm. */
function byFrequency(words: number): Colouring {
  const ofRank = (rank: number): Colour => onRamp(1 - Math.log1p(rank / 100) / Math.log1p(words / 100));
  return { colours: Uint32Array.from({ length: words }, (_, rank) => ofRank(rank)), legend: scale("rare", "frequent") };
}

/** The ramp ends at the change from which a word counts as changed. */
function byChange(changes: (number | null)[]): Colouring {
  const clear = 4;
  const ofChange = (change: number | null): Colour => (change === null ? grey : onRamp(Math.max(0, Math.min(1, change / clear))));
  return { colours: Uint32Array.from(changes, ofChange), legend: [...scale("steady", "changed"), el("span", {}, swatch(grey), "not compared")] };
}

/** Colours a column of many numbers by their order, so that a few great ones do not take the whole ramp. */
function byNumber(cells: string[]): Colouring | undefined {
  const numbers = cells.filter(Boolean).map(Number).sort((a, b) => a - b);
  const ranks = new Map(numbers.map((number, rank) => [number, rank]));
  if (ranks.size <= palette.length || !numbers.every(isFinite)) return undefined;
  const ofCell = (cell: string): Colour => (cell ? onRamp((ranks.get(Number(cell)) ?? 0) / (numbers.length - 1)) : grey);
  return { colours: Uint32Array.from(cells, ofCell), legend: scale(String(numbers[0]), String(numbers.at(-1))) };
}

/** Gives the commonest values a colour each. A cell that lists several takes the rarest, which tells most. */
function byCategory(column: string, cells: string[]): Colouring {
  const lists = cells.map((cell) => cell.split(/[|;,\n]/).map((value) => value.trim()).filter(Boolean));
  const groups = [...Map.groupBy(lists.flat(), (value) => value)].sort(([, a], [, b]) => b.length - a.length);
  const values = groups.slice(0, palette.length).map(([value]) => value);
  const ofList = (list: string[]): Colour => palette[values.findLastIndex((value) => list.includes(value))] ?? grey;
  const legend = values.map((value, i) => {
    const condition = keyOfText(`${column}=${value}`);
    const toggle = (): void => go({ where: read().where === condition ? "" : condition });
    return button("", toggle, swatch(palette[i]), value);
  });
  return { colours: Uint32Array.from(lists, ofList), legend: groups.length > values.length ? [...legend, el("span", {}, swatch(grey), "others")] : legend };
}
