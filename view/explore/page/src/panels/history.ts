// What comes after some items.

import { nounOf, type Scored } from "../api";
import { button, el } from "../dom";
import { failure, ranking, rows } from "../parts";
import { go, list } from "../state";
import { labelOf, textOfKey } from "../words";
import type { Panel } from "./panel";

export const history: Panel = {
  title: () => "History",
  suits: (model) => nounOf(model) === "item",
  choose: (key, state) => ({ word: "", history: [...list(state.history), ...list(key)].join(",") }),
  async show({ state, api }) {
    const keys = list(state.history);
    const answers = await Promise.allSettled(keys.map((key) => api.describe(key)));
    const items = answers.flatMap((answer) => (answer.status === "fulfilled" ? [answer.value] : []));
    const next = await api.get<Scored[]>("recommend", { items: keys, n: 20, where: list(state.where) });
    const entries = answers.map((answer, i) => {
      const label = answer.status === "fulfilled" ? labelOf(answer.value) : textOfKey(keys[i]);
      const remove = button("link", () => go({ history: keys.toSpliced(i, 1).join(",") }), "Remove");
      remove.ariaLabel = `Remove ${label}`;
      return el("div", {}, el("div", { class: "row past" }, el("bdi", {}, label), remove), ...(answer.status === "rejected" ? failure(answer.reason) : []));
    });
    return {
      content: [
        el("p", {}, "Search for an item, or click one, to add it to the history."),
        ...(keys.length > 0 ? [el("h3", {}, "History, the oldest first"), rows(...entries)] : []),
        el("h3", {}, items.length > 0 ? "Likely next" : "Most popular"),
        ranking(next),
      ],
      strong: items,
      others: next.slice(0, 10),
      lines: items.slice(1).map((item, i) => [items[i], item]),
    };
  },
};
