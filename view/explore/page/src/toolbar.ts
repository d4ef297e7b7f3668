// What lies over the map: its menus and buttons, the legend and the status.

import { nounOf } from "./api";
import { filtered, type Frame } from "./atlas";
import { colourings } from "./colouring";
import { byId, count, counted, offer } from "./dom";
import { whole, type Camera } from "./map/camera";
import type { Context } from "./panels/panel";
import { go, read } from "./state";

const layout = byId<HTMLSelectElement>("layout");
const colour = byId<HTMLSelectElement>("colour");

export function addTools(camera: Camera): void {
  layout.addEventListener("change", () => go({ layout: layout.value, region: "" }));
  colour.addEventListener("change", () => go({ colour: colour.value, view: read().view }));
  byId("zoom-in").addEventListener("click", () => camera.zoomBy(2));
  byId("zoom-out").addEventListener("click", () => camera.zoomBy(0.5));
  byId("zoom-all").addEventListener("click", () => camera.flyTo(whole));
}

export function showTools({ state, model, models, api }: Context): void {
  layout.value = state.layout;
  offer(colour, colourings(model, models), state.colour);
  byId<HTMLAnchorElement>("export").href = api.address("map.csv", filtered(state));
}

export function showLegend(legend: (Node | string)[]): void {
  byId("legend").replaceChildren(...legend);
}

/** matching is how many words the filter leaves, if there is one. */
export function showProgress({ model }: Context, { done }: Frame, matching?: number): void {
  const all = counted(model.words, nounOf(model));
  const mapped = model.mapped < model.words ? `The first ${count(model.mapped)} of ${all}` : `All ${all}`;
  showStatus([mapped, matching !== undefined && `${count(matching)} match`, done < 1 && "refining"].filter(Boolean).join(" · "), done);
}

export function showStatus(text: string, done = 1): void {
  byId("status").textContent = text;
  Object.assign(byId("progress"), { value: done, hidden: done === 1 });
  for (const link of document.querySelectorAll<HTMLAnchorElement>(".export")) {
    link.textContent = done < 1 ? "CSV (unfinished)" : "CSV";
    link.download = link.download.replace(/(-unfinished)?\.csv$/, done < 1 ? "-unfinished.csv" : ".csv");
  }
}
