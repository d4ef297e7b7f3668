// The tabs. Each turns the state into content, and into words to light on the map.

import { get, keyOf, keyOfText, labelOf, textOfKey, type Described, type ModelInfo, type Scored, type Sense, type Word } from "./api";
import { atlasOf } from "./atlas";
import { css, ofCluster } from "./colours";
import { button, count, el } from "./dom";
import { Field, WordField } from "./field";
import { chips, choose, curve, failure, ranking, remarks } from "./parts";
import { list, type State } from "./state";

export interface Shown {
  content: Node[];
  strong?: Word[];
  others?: Word[];
  lines?: [Word, Word][];
}

export interface Panel {
  title: string;
  fields: Field[];
  show(state: State, info: ModelInfo, models: ModelInfo[]): Promise<Shown>;
}

function hint(text: string): Shown {
  return { content: [el("p", {}, text)] };
}

function describe(model: string, ...keys: string[]): Promise<Described[]> {
  return Promise.all(keys.map((word) => get<Described>("word", { model, word })));
}

/** Names each cluster by the frequent words that are nearest to a sample of it. */
async function overview(model: string): Promise<Shown> {
  const { words, clusters } = await atlasOf(model);
  const members: Word[][] = [];
  clusters.forEach((cluster, i) => (members[cluster] ??= []).push(words[i]));
  const typical = await Promise.all(
    members.map((all) => {
      const sample = all.filter((_, i) => i % Math.ceil(all.length / 100) === 0);
      const search = { model, word: sample.map(keyOf), n: 5, top: Math.ceil(words.length / 8) };
      return all.length > 200 ? get<Word[]>("similar", search).catch(() => all) : all;
    }),
  );
  const rows = typical.map((all, cluster) => {
    const some = all.slice(0, 5);
    const swatch = el("i", { class: "swatch" });
    swatch.style.background = css(ofCluster(cluster));
    return el("li", {}, button("row", () => choose(keyOf(some[0])), swatch, el("bdi", {}, some.map(labelOf).join(", "))));
  });
  return { content: [el("p", {}, "Search for a word, or click one on the map."), el("h3", {}, "Clusters"), el("ol", {}, ...rows)] };
}

const word: Panel = {
  title: "Word",
  fields: [],
  async show({ model, word }, info) {
    if (!word) return overview(model);
    const [[chosen], near] = await Promise.all([describe(model, word), get<Scored[]>("similar", { model, word, n: 20 })]);
    const facts = [
      chosen.count && `Seen ${count(chosen.count)} times`,
      chosen.rank && `rank ${count(chosen.rank)} of ${count(info.words)}`,
      (chosen.rank ?? Infinity) > info.mapped && "not on the map",
    ];
    return {
      content: [el("h2", {}, labelOf(chosen)), el("p", {}, facts.filter(Boolean).join(" · ")), ...remarks(chosen), el("h3", {}, "Nearest words"), ranking(near)],
      strong: [chosen],
      others: near,
      lines: near.map((other) => [chosen, other]),
    };
  },
};

const senses: Panel = {
  title: "Senses",
  fields: [new Field("sentence", "A sentence that uses the word", "to see which sense it has there")],
  async show({ model, word, sentence }) {
    if (!word) return hint("Search for a word to separate its meanings.");
    const [[chosen], found] = await Promise.all([describe(model, word), get<Sense[]>("senses", { model, word, sentence: list(sentence).join("%20") })]);
    const sections = found.map((sense, i) => {
      const title = `Sense ${i + 1} · ${Math.round(100 * sense.share)}%${sense.chosen ? " · used in the sentence" : ""}`;
      return el("div", { class: sense.chosen ? "chosen" : "" }, el("h3", {}, title), chips(sense.words));
    });
    return {
      content: [el("h2", {}, labelOf(chosen)), ...remarks(chosen), ...sections],
      strong: [chosen],
      others: found.flatMap((sense) => sense.words.slice(0, 5)),
      lines: found.flatMap((sense) => sense.words.slice(0, 2).map((other): [Word, Word] => [chosen, other])),
    };
  },
};

const analogy: Panel = {
  title: "Analogy",
  fields: [new WordField("a", "This", "man"), new WordField("b", "is to this", "king"), new WordField("c", "as this is to …", "woman")],
  async show({ model, a, b, c }) {
    if (!a || !b || !c) return hint("Give three words to find the fourth.");
    const [terms, answers] = await Promise.all([describe(model, a, b, c), get<Scored[]>("analogy", { model, a, b, c })]);
    if (answers.length === 0) return hint("The model has no other word.");
    return {
      content: [el("h2", {}, labelOf(answers[0])), ...remarks(answers[0]), el("h3", {}, "Best answers"), ranking(answers)],
      strong: [...terms, answers[0]],
      others: answers.slice(1, 4),
      lines: [[terms[0], terms[1]], [terms[2], answers[0]]],
    };
  },
};

const odd: Panel = {
  title: "Odd one",
  fields: [new Field("odd", "Three words or more", "breakfast lunch horse")],
  async show({ model, odd }) {
    if (list(odd).length < 3) return hint("Give some words to find the one that does not belong.");
    const words = await get<Scored[]>("odd", { model, word: list(odd) });
    return {
      content: [el("h2", {}, labelOf(words[0])), ...remarks(words[0]), el("h3", {}, "Likeness to the mean of all"), ranking(words)],
      strong: words.slice(0, 1),
      others: words.slice(1),
    };
  },
};

const axis: Panel = {
  title: "Axis",
  fields: [new WordField("from", "From", "cold"), new WordField("to", "to", "hot"), new Field("on", "Words to place", "by default, those near both")],
  async show({ model, from, to, on }) {
    if (!from || !to) return hint("Give two words to see where others lie between them.");
    const [ends, words] = await Promise.all([describe(model, from, to), get<Scored[]>("axis", { model, from, to, word: list(on) })]);
    return {
      content: [...remarks(words[0]), el("h3", {}, `From ${textOfKey(from)} at −1 to ${textOfKey(to)} at 1`), ranking(words, "track")],
      strong: ends,
      others: words,
      lines: [[ends[0], ends[1]]],
    };
  },
};

const compare: Panel = {
  title: "Compare",
  fields: [],
  async show({ word }, info, models) {
    if (!word) return hint("Search for a word to see its neighbours in each model.");
    const answers = await Promise.allSettled(models.map((m) => get<Scored[]>("similar", { model: keyOfText(m.name), word, n: 20 })));
    const lists = answers.map((answer) => (answer.status === "fulfilled" ? answer.value : []));
    const keys = lists.flat().map(keyOf);
    const columns = answers.map((answer, i) => {
      const ranked = ranking(lists[i]);
      lists[i].forEach((near, k) => ranked.children[k].classList.toggle("alone", keys.filter((key) => key === keyOf(near)).length === 1));
      return el("div", {}, el("h3", {}, models[i].name), ...(answer.status === "rejected" ? failure(answer.reason) : [ranked, ...remarks(lists[i][0])]));
    });
    return {
      content: [el("h2", {}, textOfKey(word)), el("p", {}, "Coloured words are in one list only."), el("div", { class: "columns" }, ...columns)],
      strong: await describe(keyOfText(info.name), word).catch(() => []),
      others: lists[models.indexOf(info)],
    };
  },
};

const about: Panel = {
  title: "Model",
  fields: [],
  async show(_, { name, kind, words, dim, tokens, options, loss }) {
    const facts = Object.entries({ kind, words: count(words), dim, tokens: tokens && count(tokens), ...options }).filter(([, value]) => value !== undefined);
    const terms = facts.flatMap(([fact, value]) => [el("dt", {}, fact.replaceAll("_", "-")), el("dd", {}, String(value))]);
    return { content: [el("h2", {}, name), el("h3", {}, "Options"), el("dl", {}, ...terms), ...(loss ? [el("h3", {}, "Loss"), curve(loss)] : [])] };
  },
};

/** By their names in the address. */
export const panels: Record<string, Panel> = { "": word, senses, analogy, odd, axis, compare, model: about };
