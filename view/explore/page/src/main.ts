// Ties the address, the panels and the map together.

import { get, keyOf, keyOfText, textOfKey, type ModelInfo, type Word } from "./api";
import { atlasOf, follow } from "./atlas";
import { button, byId, el } from "./dom";
import { WordField } from "./field";
import { WordMap } from "./map";
import { panels, type Shown } from "./panels";
import { choose, failure, pointer } from "./parts";
import { go, note, read, type Name, type State } from "./state";

const map = new WordMap(byId("map"), byId("dots"));
const search = new WordField("word", "Search", "Search words  ( / )", choose);
const models = await get<ModelInfo[]>("models");
const selects = ["model", "layout", "colour"] as const;
const tabs = Object.keys(panels).filter((tab) => tab !== "compare" || models.length > 1);

let before: State | undefined;
let rendering = 0;
/** Keeps the lit words in view while t-SNE moves them, until the user takes over. */
let keepInView = (): void => {};

function changed(state: State, ...names: Name[]): boolean {
  return names.some((name) => state[name] !== before?.[name]);
}

function showControls(state: State, info: ModelInfo): void {
  document.documentElement.dataset.theme = state.theme;
  document.title = [textOfKey(state.word), info.name, "wordloom"].filter(Boolean).join(" · ");
  for (const name of selects) byId<HTMLSelectElement>(name).value = name === "model" ? keyOfText(info.name) : state[name];
  tabs.forEach((tab, i) => Object.assign(byId("tabs").children[i], { ariaSelected: String(tab === state.tab), tabIndex: tab === state.tab ? 0 : -1 }));
  const { fields } = panels[state.tab];
  if (changed(state, "tab")) byId("form").replaceChildren(...fields.map((field) => field.element));
  for (const field of [search, ...fields]) field.show(state);
}

async function showPanel(state: State, info: ModelInfo, fly: boolean): Promise<void> {
  const turn = ++rendering;
  const shown = await panels[state.tab].show(state, info, models).catch((error): Shown => ({ content: failure(error) }));
  if (turn !== rendering) return;
  const result = byId("result");
  const focused = result.contains(document.activeElement);
  result.replaceChildren(...shown.content);
  if (focused) result.querySelector("button")?.focus();

  const atlas = await atlasOf(state.model);
  if (turn !== rendering) return;
  const find = (words: Word[] = []): number[] => words.map((word) => atlas.find(word)).filter((i) => i >= 0);
  const strong = find(shown.strong);
  const others = find(shown.others).filter((i) => !strong.includes(i));
  map.light({ strong, others, lines: (shown.lines ?? []).map(find).filter((ends): ends is [number, number] => ends.length === 2) });
  pointer.on = (word) => map.hover(word ? atlas.find(word) : -1);
  map.onChoose = (i) => (i < 0 ? go({ word: "" }) : choose(keyOf(atlas.words[i])));
  keepInView = () => fly && strong.length + others.length > 0 && map.visit([...strong, ...others], state.tab === "" || state.tab === "compare");
  keepInView();
}

function render(): void {
  const state = read();
  const info = models.find((m) => m.name === textOfKey(state.model)) ?? models[0];
  state.model = keyOfText(info.name);
  if (!tabs.includes(state.tab)) state.tab = "";
  showControls(state, info);
  // An address that brings its own view, such as a bookmark, keeps it.
  const hasView = state.view !== map.view;
  map.view = state.view;
  if (changed(state, "model", "layout", "colour")) {
    if (!changed(state, "model", "layout")) keepInView = () => {};
    map.light({ strong: [], others: [], lines: [] });
    void follow(map, state, info, () => keepInView());
  }
  void showPanel(state, info, !hasView && changed(state, "model", "layout", "tab", "word", "a", "b", "c", "odd", "from", "to", "on")).catch(() => {});
  map.redraw();
  before = state;
}

function addControls(): void {
  byId("search").append(search.element);
  byId("model").append(...models.map((m) => el("option", { value: keyOfText(m.name) }, m.name)));
  for (const name of selects) byId(name).addEventListener("change", () => go({ [name]: byId<HTMLSelectElement>(name).value }));
  const buttons = tabs.map((tab) => Object.assign(button("", () => go({ tab }), panels[tab].title), { role: "tab" }));
  byId("tabs").append(...buttons);
  byId("tabs").addEventListener("keydown", (event) => {
    const step = { ArrowRight: 1, ArrowLeft: tabs.length - 1 }[event.key];
    if (!step) return;
    const next = buttons[(buttons.findIndex((b) => b === event.target) + step) % tabs.length];
    next.focus();
    next.click();
  });
  const dark = matchMedia("(prefers-color-scheme: dark)");
  dark.addEventListener("change", () => map.redraw());
  byId("theme").addEventListener("click", () => go({ theme: (read().theme || (dark.matches ? "dark" : "light")) === "dark" ? "light" : "dark" }));
  byId("zoom-in").addEventListener("click", () => map.zoomBy(2));
  byId("zoom-out").addEventListener("click", () => map.zoomBy(0.5));
  byId("zoom-all").addEventListener("click", () => map.visit([]));
  for (const event of ["pointerdown", "wheel", "keydown"]) {
    byId("map").parentElement?.addEventListener(event, () => (keepInView = () => {}), { capture: true, passive: true });
  }
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    search.input.focus();
    search.input.select();
  });
}

addControls();
map.onMove = (view) => note({ view });
addEventListener("hashchange", render);
render();
