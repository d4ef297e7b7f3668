// The tabs that ask about a few words: senses, analogies, the odd one out, and an axis.

import { nounOf, type Described, type Model, type Scored } from "../api";
import type { Atlas } from "../atlas";
import { el } from "../dom";
import { Field, WordField, WordsField } from "../field";
import { chips, ranking, remarks } from "../parts";
import { list } from "../state";
import { labelOf, textOfKey, type Word } from "../words";
import { hint, star, type Panel } from "./panel";

interface Sense {
  share: number;
  words: Word[];
  chosen?: boolean;
}

const hasWords = (model: Model): boolean => nounOf(model) === "word";
const hasNoDocuments = (model: Model): boolean => !model.documents;

/** Returns three words, of which the first two are alike: these if the model is English and has them, or else its own. */
function threeWords(atlas: Atlas, english: string[]): string[] {
  const isEnglish = atlas.texts.slice(0, 10).includes("the");
  if (isEnglish && english.every((word) => atlas.placeOf(word) >= 0)) return english;
  // The first clusters hold the most frequent words, which make poor examples.
  const names = atlas.clusters.map(({ typical }) => typical).reverse();
  const [first = [], second = []] = names.sort((a, b) => b.length - a.length);
  return [...first.slice(0, 2), ...second.slice(0, 1)].map(labelOf);
}

/** Names each score by the word that the model took a typed one for, such as c for C++. */
function asUnderstood(scores: Scored[], keys: string[], terms: Described[]): Scored[] {
  const understood = new Map(keys.map((key, i) => [textOfKey(key), terms[i]]));
  return scores.map((scored) => ({ ...scored, ...understood.get(scored.word) }));
}

export const senses: Panel = {
  title: () => "Senses",
  suits: hasWords,
  fields: [new Field("sentence", "A sentence that uses the word", "to see which sense it has there")],
  choose: (word, state) => ({ word, sentence: state.word && word !== state.word ? "" : state.sentence }),
  async show({ state: { word, sentence }, api }) {
    if (!word) return hint("Search for a word to separate its meanings.");
    const chosen = await api.describe(word);
    const complaints: Node[] = [];
    const found = await api.get<Sense[]>("senses", { word, sentence: list(sentence).join("%20") }).catch((error: Error) => {
      complaints.push(el("p", { class: "error" }, error.message));
      return api.get<Sense[]>("senses", { word });
    });
    const sections = found.map((sense, i) => {
      const title = `Sense ${i + 1} · ${Math.round(100 * sense.share)}%${sense.chosen ? " · used in the sentence" : ""}`;
      return el("div", { class: sense.chosen ? "chosen" : "" }, el("h3", {}, title), chips(sense.words));
    });
    return {
      content: [...complaints, el("h2", {}, labelOf(chosen)), ...remarks([chosen]), ...sections],
      ...star(chosen, found.flatMap((sense) => sense.words.slice(0, 2))),
      others: found.flatMap((sense) => sense.words.slice(0, 5)),
      centred: false,
    };
  },
};

export const analogy: Panel = {
  title: () => "Analogy",
  suits: hasNoDocuments,
  fields: [new WordField("a", "This"), new WordField("b", "is to this"), new WordField("c", "as this is to …")],
  examples: (atlas) => threeWords(atlas, ["man", "king", "woman"]),
  async show({ state: { a, b, c, where }, model, api }) {
    if (!a || !b || !c) return hint(`Give three ${nounOf(model)}s to find the fourth.`);
    const terms = await api.describeAll([a, b, c]);
    const answers = await api.get<Scored[]>("analogy", { a, b, c, where: list(where) });
    if (answers.length === 0) return hint(`The model has no other ${nounOf(model)}.`);
    return {
      content: [el("h2", {}, labelOf(answers[0])), ...remarks(terms, answers), el("h3", {}, "Best answers"), ranking(answers)],
      strong: [...terms, answers[0]],
      others: answers.slice(1, 4),
      lines: [[terms[0], terms[1]], [terms[2], answers[0]]],
    };
  },
};

export const odd: Panel = {
  title: () => "Odd one",
  suits: hasNoDocuments,
  fields: [new WordsField("odd", "Three or more, between commas")],
  examples: (atlas) => [threeWords(atlas, ["breakfast", "lunch", "horse"]).join(", ")],
  async show({ state, model, api }) {
    const keys = list(state.odd);
    if (keys.length < 3) return hint(`Give three ${nounOf(model)}s or more to find the one that does not belong.`);
    const terms = await api.describeAll(keys);
    const words = asUnderstood(await api.get<Scored[]>("odd", { word: keys }), keys, terms);
    return {
      content: [el("h2", {}, labelOf(words[0])), ...remarks(terms), el("h3", {}, "Likeness to the mean of all"), ranking(words)],
      strong: words.slice(0, 1),
      others: words.slice(1),
    };
  },
};

export const axis: Panel = {
  title: () => "Axis",
  suits: hasNoDocuments,
  fields: [new WordField("from", "From"), new WordField("to", "to"), new WordsField("on", "What to place, between commas", "by default, those near both")],
  examples: (atlas) => threeWords(atlas, ["warm", "cold", "hot"]).slice(1),
  async show({ state: { from, to, on }, model, api }) {
    if (!from || !to) return hint(`Give two ${nounOf(model)}s to see where others lie between them.`);
    const keys = [from, to, ...list(on)];
    const terms = await api.describeAll(keys);
    const words = asUnderstood(await api.get<Scored[]>("axis", { from, to, word: list(on) }), keys, terms);
    const [low, high] = terms;
    return {
      content: [...remarks(terms), el("h3", {}, `From ${labelOf(low)} at −1 to ${labelOf(high)} at 1`), ranking(words, "track")],
      strong: [low, high],
      others: words,
      lines: [[low, high]],
    };
  },
};
