// Elements are built from nodes and never from markup, so a word is always text.

type Child = Node | string;

function fill<E extends Element>(element: E, attributes: Record<string, string>, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function el<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Record<string, string>, ...children: Child[]): SVGElement {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(className: string, click: () => void, ...children: Child[]): HTMLButtonElement {
  const b = el("button", { type: "button", class: className }, ...children);
  b.addEventListener("click", click);
  return b;
}

export function byId<E extends HTMLElement>(id: string): E {
  return document.getElementById(id) as E;
}

export function count(n: number): string {
  return n.toLocaleString("en");
}

/** Returns "1 word" or "2 words". */
export function counted(n: number, noun: string): string {
  return `${count(n)} ${noun}${n === 1 ? "" : "s"}`;
}

/** Gives a menu its values and titles, and chooses one. An open menu would close if its options were replaced by the same. */
export function offer(menu: HTMLSelectElement, options: [string, string][], chosen: string): void {
  if ([...menu.options].map((option) => option.value).join() !== options.map(([value]) => value).join() || menu.length === 0) {
    menu.replaceChildren(...options.map(([value, title]) => el("option", { value }, title)));
  }
  menu.value = chosen;
}
