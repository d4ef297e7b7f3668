// The sidebar: the search, the tabs, their forms and their results.

import { nounOf, type Model } from "./api";
import type { Atlas } from "./atlas";
import { button, byId, el, offer } from "./dom";
import { Field, Form, ListField, WordField } from "./field";
import { panels } from "./panels";
import type { Context, Panel } from "./panels/panel";
import { go, read, toModel, type Change } from "./state";
import { keyOfText, textOfKey } from "./words";

export class Sidebar {
  panel: Panel = panels[""];
  private context?: Context;
  private atlas?: Atlas;

  private readonly result = byId("result");
  private readonly tabs = new Map(Object.entries(panels).map(([tab, panel]) => [panel, button("", () => go({ tab }))]));
  private readonly wordField = new WordField("word", "Search");
  private readonly queryField = new Field("query", "Search");
  private readonly filterField = new ListField("where", "Filter");
  private readonly search = new Form(byId("search"), (change) => this.find(change));
  private readonly filter = new Form(byId("filter"), go);
  private readonly form = new Form(byId("form"), go, [el("button", { class: "submit" }, "Show")]);

  /** pointOut gets the word that the pointer or the focus is on, or "". */
  constructor(pointOut: (key: string) => void) {
    const keyAt = (event: Event): string => (event.target as Element).closest<HTMLElement>("[data-key]")?.dataset.key ?? "";
    this.result.addEventListener("click", (event) => keyAt(event) && this.choose(keyAt(event)));
    for (const type of ["mouseover", "focusin"]) this.result.addEventListener(type, (event) => pointOut(keyAt(event)));
    for (const type of ["mouseleave", "focusout"]) this.result.addEventListener(type, () => pointOut(""));
    // The second half of a double click would land on whatever the first has put there.
    for (const id of ["tabs", "result"]) byId(id).addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), { capture: true });
    byId("model").addEventListener("change", () => go(toModel(byId<HTMLSelectElement>("model").value)));
    byId("tabs").append(...[...this.tabs.values()].map((tab) => Object.assign(tab, { role: "tab", hidden: true })));
    byId("tabs").addEventListener("keydown", (event) => this.stepTabs(event));
    addEventListener("keydown", (event) => {
      if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
      event.preventDefault();
      const input = byId("search").querySelector("input");
      input?.focus();
      input?.select();
    });
  }

  choose(key: string): void {
    go(this.panel.choose?.(key, read()) ?? { word: key, tab: "" });
  }

  private find({ word, query }: Change): void {
    if (query === undefined) this.choose(word ?? "");
    else go({ query, word: "", tab: "", cluster: "", region: "" });
  }

  private stepTabs(event: KeyboardEvent): void {
    const tabs = [...this.tabs.values()].filter((tab) => !tab.hidden);
    const step = { ArrowRight: 1, ArrowLeft: tabs.length - 1 }[event.key];
    if (!step) return;
    const next = tabs[(tabs.findIndex((tab) => tab === event.target) + step) % tabs.length];
    next.focus();
    next.click();
  }

  /** chosen is the key of one of the models, or none is chosen. */
  showModels(models: Model[], chosen: string): void {
    offer(byId("model"), models.map(({ name }) => [keyOfText(name), name]), chosen);
  }

  /** Shows all but the result, and chooses the panel. */
  showControls(context: Context): void {
    const { state, model, models } = context;
    if (model.name !== this.context?.model.name) this.atlas = undefined;
    this.context = context;
    const suitable = Object.entries(panels).filter(([, panel]) => panel.suits?.(model, models) ?? true);
    this.panel = new Map(suitable).get(state.tab) ?? panels[""];
    for (const [panel, tab] of this.tabs) {
      const isChosen = panel === this.panel;
      const hidden = !suitable.some(([, other]) => other === panel);
      Object.assign(tab, { textContent: panel.title(model), hidden, ariaSelected: String(isChosen), tabIndex: isChosen ? 0 : -1 });
    }
    this.showFields(context);
  }

  private showFields({ state, model }: Context): void {
    const labelOfKey = (key: string): string => this.atlas?.labelOfKey(key) ?? textOfKey(key);
    const searchField = model.documents ? this.queryField : this.wordField;
    const column = model.labels?.[1];
    searchField.input.placeholder = `Search ${nounOf(model)}s  ( / )`;
    this.filterField.input.placeholder = `Filter, as in ${column}=… or ${model.labels?.[0]}~…`;
    this.search.show([searchField], model.documents ? textOfKey : labelOfKey);
    this.filter.show(column || state.where ? [this.filterField] : [], textOfKey);
    this.form.show(this.panel.fields ?? [], labelOfKey);
    const examples = (this.atlas && this.panel.examples?.(this.atlas)) ?? [];
    examples.forEach((example, i) => this.panel.fields?.[i].input.setAttribute("placeholder", example));
    document.title = [labelOfKey(state.word), model.name, "wordloom"].filter(Boolean).join(" · ");
  }

  /** Marks the result as old, until the next is shown. */
  wait(): void {
    this.result.ariaBusy = "true";
  }

  showResult(content: Node[], fromTheTop: boolean): void {
    const focused = this.result.contains(document.activeElement) ? document.activeElement : null;
    this.result.replaceChildren(...content);
    this.result.ariaBusy = "false";
    if (focused) {
      const same = this.result.querySelector<HTMLElement>(`[name="${CSS.escape(focused.getAttribute("name") ?? "")}"]`);
      (same ?? this.result).focus({ preventScroll: true });
    }
    if (fromTheTop) byId("panel").scrollTo(0, 0);
  }

  /** Adds what only the map can tell: labels for the fields, examples, and which words it lacks. */
  showAtlas(atlas: Atlas): void {
    this.atlas = atlas;
    if (this.context) this.showFields(this.context);
    for (const word of this.result.querySelectorAll<HTMLElement>("[data-key]")) {
      if (atlas.placeOf(word.dataset.key ?? "") < 0) word.querySelector("bdi")?.after(el("em", { class: "unmapped", title: "Not on the map" }, "off map"));
    }
  }
}
