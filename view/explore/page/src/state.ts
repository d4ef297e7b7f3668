// The one state. All that the page shows follows from it, and the address holds it, so that it can be bookmarked.

/** The parts that name words. */
const wordNames = ["word", "a", "b", "c", "odd", "from", "to", "on", "history"] as const;
const names = ["model", "tab", ...wordNames, "sentence", "query", "cluster", "region", "where", "without", "layout", "colour", "theme", "view"] as const;

export type Name = (typeof names)[number];
/** Values are keys, or keys joined by commas. Without a view, the camera follows what is lit. */
export type State = Readonly<Record<Name, string>>;
export type Change = Partial<State>;

let state = fromAddress();
let listener = (): void => {};
let unsaved: ReturnType<typeof setTimeout> | undefined;

function fromAddress(): State {
  const pairs = new Map(location.hash.slice(1).split("&").map((pair) => pair.split("=") as [string, string]));
  return Object.fromEntries(names.map((name) => [name, pairs.get(name) ?? ""])) as State;
}

function addressOf(s: State): string {
  return "#" + names.filter((name) => s[name]).map((name) => `${name}=${s[name]}`).join("&");
}

function save(): void {
  clearTimeout(unsaved);
  history.replaceState(null, "", addressOf(state));
}

export function read(): State {
  return state;
}

export function list(value: string): string[] {
  return value.split(",").filter(Boolean);
}

/** Calls show now, and whenever the state is set. */
export function watch(show: () => void): void {
  listener = show;
  addEventListener("popstate", () => {
    clearTimeout(unsaved);
    state = fromAddress();
    show();
  });
  show();
}

/**
 * Makes a change that the back button undoes, and frees the camera to follow it unless the change has a view.
 * A change of nothing shows the page anew, which asks again what had failed.
 */
export function go(change: Change): void {
  save();
  const next = { ...state, view: "", ...change };
  if (addressOf(next) !== addressOf(state)) history.pushState(null, "", addressOf(next));
  state = next;
  listener();
}

/** Records where the user has moved the camera. Browsers limit how often the address may change. */
export function noteView(view: string): void {
  state = { ...state, view };
  clearTimeout(unsaved);
  unsaved = setTimeout(save, 150);
}

/** Returns the change that puts one word for another, wherever that is. */
export function correction(wrong: string, right: string): Change {
  return Object.fromEntries(wordNames.map((name) => [name, list(state[name]).map((key) => (key === wrong ? right : key)).join(",")]));
}

/** Returns the change to another model, which drops what only made sense in this one. */
export function toModel(model: string): Change {
  return { model, query: "", cluster: "", region: "", where: "", colour: state.colour === "frequency" ? state.colour : "" };
}
