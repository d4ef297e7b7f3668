// All that the page shows follows from its address, so that it can be bookmarked.

const names = ["model", "tab", "word", "a", "b", "c", "odd", "sentence", "from", "to", "on", "layout", "colour", "theme", "view"] as const;

export type Name = (typeof names)[number];
/** Values are keys, or keys joined by commas. */
export type State = Record<Name, string>;

export function read(): State {
  const pairs = new Map(location.hash.slice(1).split("&").map((pair) => pair.split("=") as [string, string]));
  return Object.fromEntries(names.map((name) => [name, pairs.get(name) ?? ""])) as State;
}

export function list(value: string): string[] {
  return value.split(",").filter(Boolean);
}

function hashWith(change: Partial<State>): string {
  const state = { ...read(), ...change };
  return "#" + names.filter((name) => state[name]).map((name) => `${name}=${state[name]}`).join("&");
}

/** Makes a change that the back button undoes. The page follows on "hashchange". */
export function go(change: Partial<State>): void {
  location.hash = hashWith(change);
}

/** Records what has already happened. */
export function note(change: Partial<State>): void {
  history.replaceState(null, "", hashWith(change));
}
