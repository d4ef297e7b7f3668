// Shows the state. Each showing ends the one before, so only the newest touches the page.

import { Api, unlessRefusal, type Model } from "./api";
import { Atlas, filtered } from "./atlas";
import { colouring } from "./colouring";
import { button, byId, el } from "./dom";
import { addGestures } from "./map/gestures";
import { WordMap, type Scene } from "./map/map";
import type { Context, Shown } from "./panels/panel";
import { failure } from "./parts";
import { Sidebar } from "./sidebar";
import { go, read, toModel, watch, type State } from "./state";
import { addTools, showLegend, showProgress, showStatus, showTools } from "./toolbar";
import { keyOfText, textOfKey } from "./words";

const map = new WordMap();
const sidebar = new Sidebar((key) => map.pointOut(key));
let showing = new AbortController();
let lastQuestion = "";
let mappedModel: string | undefined;

async function show(): Promise<void> {
  showing.abort();
  const { signal } = (showing = new AbortController());
  const state = read();
  const showResult = (content: Node[]): void => {
    signal.throwIfAborted();
    sidebar.showResult(content, questionOf(state) !== lastQuestion);
    lastQuestion = questionOf(state);
  };
  document.documentElement.dataset.theme = state.theme;
  sidebar.wait();
  try {
    const context = await contextOf(state, new Api(signal)).catch((error) => showResult(error instanceof NoModel ? error.choices() : failure(error)));
    if (context?.model.name !== mappedModel) {
      mappedModel = context?.model.name;
      map.clear();
      showLegend([]);
      showStatus("Loading the map…");
    }
    if (!context) return showStatus("No map");
    sidebar.showControls(context);
    showTools(context);
    const shown = await sidebar.panel.show(context).catch((error): Shown => ({ content: failure(error) }));
    showResult(shown.content);
    await showMap(context, shown);
  } catch (error) {
    if (!signal.aborted) showStatus((error as Error).message);
  }
}

/** Returns the state apart from how the map looks. */
function questionOf(state: State): string {
  return JSON.stringify({ ...state, view: "", theme: "", colour: "", layout: "" });
}

class NoModel extends Error {
  constructor(name: string, private readonly models: Model[]) {
    super(`This server has no model named ${name}.`);
  }

  choices(): Node[] {
    const others = this.models.map(({ name }) => button("chip", () => go(toModel(keyOfText(name))), name));
    return [...failure(this), el("h3", {}, "It has"), ...others];
  }
}

async function contextOf(state: State, api: Api): Promise<Context> {
  const models = await api.once("models", (lasting) => lasting.get<Model[]>("models"));
  const name = textOfKey(state.model) || models[0].name;
  const model = models.find((m) => m.name === name);
  sidebar.showModels(models, keyOfText(name));
  if (!model) throw new NoModel(name, models);
  return { state, model, models, api: api.of(model) };
}

/** Shows the map, and follows it while t-SNE runs. */
async function showMap(context: Context, shown: Shown): Promise<void> {
  const { state, api } = context;
  const atlas = await Atlas.load(api);
  sidebar.showAtlas(atlas);
  const wasFinished = atlas.isFinished(state.layout);
  const { colours, legend } = await colouring(api, atlas, state.colour);
  // A faulty filter leaves the map whole, and the panel says why.
  const matching = state.where ? await api.get<number[]>("map/places", filtered(state)).catch(unlessRefusal) : undefined;
  let frame = await atlas.frame(api, state.layout);
  showLegend(legend);
  map.show({ atlas, colours, ...lightsOf(shown, atlas), members: shown.members ?? matching }, frame);
  showProgress(context, frame, matching?.length);
  while (frame.done < 1) {
    await api.pause(500);
    frame = await atlas.frame(api, state.layout);
    map.move(frame);
    showProgress(context, frame, matching?.length);
  }
  if (state.region && !wasFinished) void show(); // words have moved in and out of it
}

function lightsOf(shown: Shown, atlas: Atlas): Pick<Scene, "strong" | "others" | "lines" | "centred" | "captions"> {
  const strong = atlas.placesOf(shown.strong);
  return {
    strong,
    others: [...new Set(atlas.placesOf(shown.others))].filter((place) => !strong.includes(place)),
    lines: (shown.lines ?? []).map((ends) => atlas.placesOf(ends)).filter((ends) => ends.length === 2),
    centred: Boolean(shown.centred),
    captions: shown.captions ?? [],
  };
}

const dark = matchMedia("(prefers-color-scheme: dark)");
dark.addEventListener("change", () => map.redraw());
byId("theme").addEventListener("click", () => {
  const { theme, view } = read();
  go({ theme: (theme ? theme === "dark" : dark.matches) ? "light" : "dark", view });
  map.redraw();
});
addTools(map.camera);
addGestures(map, (key) => sidebar.choose(key));
watch(() => void show());
