// An index of documents: those that match a query, and the text of one.

import type { Api } from "../api";
import { button, el } from "../dom";
import { back, rows, wordButton } from "../parts";
import type { Word } from "../words";
import type { Context, Shown } from "./panel";

interface Hit {
  id: string;
  score: number;
  text: string;
}

export async function hits({ state, api }: Context): Promise<Shown> {
  const found = await api.get<Hit[]>("search", { text: state.query, n: 20 });
  const documents = found.map(({ id, text }): Word => ({ word: id, label: text }));
  const entries = found.map(({ id, score }, i) => wordButton("row hit", documents[i], el("small", {}, el("span", {}, id), score.toFixed(2))));
  return {
    content: [back("All clusters", { query: "" }), entries.length > 0 ? rows(...entries) : el("p", {}, "No document matches. Try other words.")],
    strong: documents.slice(0, 1),
    others: documents.slice(1, 10),
  };
}

/** Shows the beginning of a document, and the rest on request. */
export async function reading(api: Api, id: string): Promise<HTMLElement> {
  const beginning = 1200;
  const { text } = await api.get<{ text: string }>("document", { id });
  const passage = el("div", { class: "text", dir: "auto" }, text.length > beginning ? `${text.slice(0, beginning)}… ` : text);
  if (text.length > beginning) passage.append(button("link", () => passage.replaceChildren(text), "Read all"));
  return passage;
}
