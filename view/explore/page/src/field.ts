// Text fields. What is typed is a draft until its form is submitted, so leaving a field asks for nothing.

import { Api } from "./api";
import { el } from "./dom";
import { list, read, type Change, type Name } from "./state";
import { keyOf, keyOfText, labelOf, type Word } from "./words";

/** A field for any text. */
export class Field {
  readonly element: HTMLElement;
  readonly input = el("input", { autocomplete: "off", autocapitalize: "off", spellcheck: "false" });
  /** The keys of the texts that were not typed, such as labels. */
  protected keys = new Map<string, string>();
  private shown = "";
  private isDraft = false;

  constructor(readonly name: Name, label: string, placeholder = "") {
    Object.assign(this.input, { name, placeholder });
    this.element = el("div", { class: "field wide" }, el("label", {}, el("span", {}, label), this.input));
    this.input.addEventListener("input", () => (this.isDraft = true));
  }

  /** Follows the state, but leaves a draft alone until the field's own value changes. */
  show(labelOfKey: (key: string) => string): void {
    const value = read()[this.name];
    if (this.isDraft && value === this.shown) return;
    [this.shown, this.isDraft] = [value, false];
    this.keys = new Map(list(value).map((key) => [labelOfKey(key), key]));
    const text = this.join(list(value).map(labelOfKey));
    if (text !== this.input.value) this.input.value = text;
  }

  /** Ends the draft, and returns it as a value of the state. */
  commit(): string {
    this.isDraft = false;
    const texts = this.split(this.input.value).map((text) => text.trim()).filter(Boolean);
    return texts.map((text) => this.keys.get(text) ?? keyOfText(text)).join(",");
  }

  protected split(text: string): string[] {
    return [text];
  }

  protected join(texts: string[]): string {
    return texts.join(" ");
  }
}

/** A field for several texts between commas. One that holds a comma stands in quotes. */
export class ListField extends Field {
  protected override split(text: string): string[] {
    return [...text.matchAll(/\s*"([^"]*)"|[^,，、]+/g)].map(([whole, quoted]) => quoted ?? whole);
  }

  protected override join(texts: string[]): string {
    return texts.map((text) => (this.split(text).length > 1 ? `"${text}"` : text)).join(", ");
  }
}

/** A list of words, which spaces also separate if it has no commas or quotes. */
export class WordsField extends ListField {
  protected override split(text: string): string[] {
    return /[,，、"]/.test(text) ? super.split(text) : text.split(/\s+/);
  }
}

/** A field for one word, with completion. */
export class WordField extends Field {
  private readonly options = el("ul", { role: "listbox" });
  private words: Word[] = [];
  private active = -1;
  private asking = new AbortController();

  constructor(name: Name, label: string) {
    super(name, label);
    this.element.className = "field";
    this.options.id = `options-${name}`;
    this.input.role = "combobox";
    this.input.setAttribute("aria-controls", this.options.id);
    this.element.append(this.options);
    // Input events also come while an input method composes, and nothing here writes to the field meanwhile.
    this.input.addEventListener("input", () => void this.complete());
    this.input.addEventListener("keydown", (event) => this.press(event));
    this.input.addEventListener("blur", () => this.offer([]));
    this.options.addEventListener("mousedown", (event) => event.preventDefault()); // the field keeps the focus
    this.offer([]);
  }

  override commit(): string {
    this.offer([]);
    return super.commit();
  }

  private pick(word: Word): void {
    this.input.value = labelOf(word);
    this.keys.set(labelOf(word).trim(), keyOf(word));
    this.input.form?.requestSubmit();
  }

  private async complete(): Promise<void> {
    this.offer(this.words);
    const prefix = keyOfText(this.input.value.trim());
    const { signal } = (this.asking = new AbortController());
    const words = prefix ? await new Api(signal, read().model).get<Word[]>("complete", { prefix }).catch(() => []) : [];
    if (!signal.aborted) this.offer(words);
  }

  private offer(words: Word[], active = -1): void {
    this.asking.abort();
    [this.words, this.active] = [words, active];
    this.options.hidden = words.length === 0;
    this.input.ariaExpanded = String(words.length > 0);
    this.input.setAttribute("aria-activedescendant", active < 0 ? "" : `${this.options.id}-${active}`);
    this.options.replaceChildren(
      ...words.map((word, i) => {
        const option = el("li", { role: "option", id: `${this.options.id}-${i}`, "aria-selected": String(i === active) }, labelOf(word));
        option.addEventListener("click", () => this.pick(word));
        return option;
      }),
    );
  }

  private press(event: KeyboardEvent): void {
    if (event.isComposing) return; // the key belongs to the input method
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      const stops = this.words.length + 1; // the field itself is one
      this.offer(this.words, ((this.active + 1 + (event.key === "ArrowDown" ? 1 : stops - 1)) % stops) - 1);
      event.preventDefault();
    } else if ((event.key === "Enter" || event.key === "Tab") && this.active >= 0) {
      this.pick(this.words[this.active]);
      if (event.key === "Enter") event.preventDefault();
    } else if (event.key === "Escape") {
      this.offer([]);
    }
  }
}

/** A form whose fields can be changed. Submitting it commits them all. */
export class Form {
  private fields: Field[] = [];

  constructor(private readonly element: HTMLElement, submit: (change: Change) => void, private readonly buttons: Node[] = []) {
    element.addEventListener("submit", (event) => {
      event.preventDefault();
      submit(Object.fromEntries(this.fields.map((field) => [field.name, field.commit()])));
    });
  }

  show(fields: Field[], labelOfKey: (key: string) => string): void {
    if (fields[0] !== this.fields[0]) this.element.replaceChildren(...fields.map((field) => field.element), ...this.buttons);
    this.fields = fields;
    this.element.hidden = fields.length === 0;
    for (const field of fields) field.show(labelOfKey);
  }
}
