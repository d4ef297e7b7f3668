// Text fields, with completion for those that take one word.

import { get, keyOf, keyOfText, labelOf, textOfKey, type Word } from "./api";
import { el } from "./dom";
import { go, list, read, type Name, type State } from "./state";

export class Field {
  readonly element: HTMLElement;
  readonly input = el("input", { autocomplete: "off", autocapitalize: "off", spellcheck: "false" });
  protected shown?: string;

  constructor(protected readonly name: Name, label: string, placeholder = "") {
    this.input.placeholder = placeholder;
    this.input.name = name;
    this.element = el("div", { class: "field wide" }, el("label", {}, el("span", {}, label), this.input));
    this.input.addEventListener("change", () => this.commit());
  }

  /** Follows the state, but leaves what is being typed alone. */
  show(state: State): void {
    if (state[this.name] === this.shown) return;
    this.shown = state[this.name];
    this.input.value = list(this.shown).map(textOfKey).join(" ");
  }

  protected commit(): void {
    const before = new Map(list(this.shown ?? "").map((key) => [textOfKey(key), key]));
    const words = this.input.value.split(/[\s,]+/).filter(Boolean);
    go({ [this.name]: words.map((text) => before.get(text) ?? keyOfText(text)).join(",") });
  }
}

export class WordField extends Field {
  private readonly options = el("ul", { role: "listbox", hidden: "" });
  private words: Word[] = [];
  private active = -1;
  private asked = 0;

  constructor(name: Name, label: string, placeholder = "", private readonly choose = (key: string): void => go({ [name]: key })) {
    super(name, label, placeholder);
    this.element.className = "field";
    this.options.id = `options-${name}`;
    this.input.role = "combobox";
    this.input.setAttribute("aria-controls", this.options.id);
    this.element.append(this.options);
    // Input events also come while an input method composes, and nothing here writes to the field meanwhile.
    this.input.addEventListener("input", () => void this.complete());
    this.input.addEventListener("keydown", (event) => this.press(event));
    this.input.addEventListener("blur", () => this.offer([]));
    this.offer([]);
  }

  protected override commit(): void {
    const text = this.input.value.trim();
    if (text !== textOfKey(this.shown ?? "")) this.pick(keyOfText(text));
  }

  private pick(key: string): void {
    this.offer([]);
    this.shown = key;
    this.input.value = textOfKey(key);
    this.choose(key);
  }

  private async complete(): Promise<void> {
    const turn = ++this.asked;
    const prefix = keyOfText(this.input.value.trim());
    const words = prefix ? await get<Word[]>("complete", { model: read().model, prefix }).catch(() => []) : [];
    if (turn === this.asked) this.offer(words);
  }

  private offer(words: Word[], active = -1): void {
    this.asked++;
    this.words = words;
    this.active = active;
    this.options.hidden = words.length === 0;
    this.input.ariaExpanded = String(words.length > 0);
    this.input.setAttribute("aria-activedescendant", active < 0 ? "" : `${this.options.id}-${active}`);
    this.options.replaceChildren(
      ...words.map((word, i) => {
        const option = el("li", { role: "option", id: `${this.options.id}-${i}`, "aria-selected": String(i === active) }, labelOf(word));
        option.addEventListener("mousedown", (event) => {
          event.preventDefault();
          this.pick(keyOf(word));
        });
        return option;
      }),
    );
  }

  private press(event: KeyboardEvent): void {
    if (event.isComposing) return; // the key belongs to the input method
    const places = this.words.length + 1;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      this.offer(this.words, ((this.active + 1 + (event.key === "ArrowDown" ? 1 : places - 1)) % places) - 1);
    } else if (event.key === "Enter" && this.active >= 0) {
      this.pick(keyOf(this.words[this.active]));
    } else if (event.key === "Enter") {
      this.offer([]);
      this.commit();
    } else if (event.key === "Escape") {
      this.offer([]);
    } else {
      return;
    }
    event.preventDefault();
  }
}
