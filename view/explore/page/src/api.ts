// The one place that makes requests.

import { keyOfText, type Word } from "./words";

export type Scored = Word & { score: number; approximate?: boolean; interval?: [number, number]; recurs?: number };
export type Described = Word & { rank?: number; count?: number; notes?: string[] };

export interface Model {
  name: string;
  words: number;
  dim: number;
  mapped: number;
  labels?: string[];
  items?: boolean;
  documents?: boolean;
  kind?: string;
  options?: Record<string, unknown>;
  tokens?: number;
  loss?: number[];
}

/** What a model's keys are. */
export function nounOf(model: Model): "word" | "item" | "document" {
  if (model.documents) return "document";
  return model.items ? "item" : "word";
}

/** An answer that is an error. */
export class Refusal extends Error {
  /** The word that was not known, if that is why. */
  key = "";

  constructor(message: string, readonly suggestions: Word[] = []) {
    super(message);
  }
}

export class NoAnswer extends Error {}

/** Catches a refusal of something that the page can do without. */
export function unlessRefusal(error: unknown): undefined {
  if (!(error instanceof Refusal)) throw error;
}

/** Values are keys. A list repeats its parameter, and "" leaves it out. */
export type Parameters = Record<string, string | number | string[]>;

const kept = new Map<string, Promise<unknown>>();

/** Asks about one model. Once the signal is aborted no answer arrives, so a late one cannot replace a newer one. */
export class Api {
  constructor(private readonly signal?: AbortSignal, private readonly model = "") {}

  of(model: Model): Api {
    return new Api(this.signal, keyOfText(model.name));
  }

  address(call: string, parameters: Parameters): string {
    const pairs = Object.entries({ model: this.model, ...parameters }).flatMap(([name, values]) =>
      [values].flat().flatMap((value) => (value === "" ? [] : `${name}=${value}`)),
    );
    return `api/${call}?${pairs.join("&")}`;
  }

  async get<T>(call: string, parameters: Parameters = {}): Promise<T> {
    let response, body;
    try {
      response = await fetch(this.address(call, parameters), { signal: this.signal });
      body = await response.json();
    } catch {
      this.signal?.throwIfAborted();
      kept.clear(); // it may come back with other models
      throw new NoAnswer("The server does not answer. Start wordloom explore again.");
    }
    this.signal?.throwIfAborted();
    if (!response.ok) throw new Refusal(body.error, body.suggestions);
    return body as T;
  }

  async pause(milliseconds: number): Promise<void> {
    await new Promise((resolve) => setTimeout(resolve, milliseconds));
    this.signal?.throwIfAborted();
  }

  /** Loads what does not change just once, unless that fails. */
  async once<T>(name: string, load: (api: Api) => Promise<T>): Promise<T> {
    const id = `${this.model} ${name}`;
    const loading = kept.get(id) ?? load(new Api(undefined, this.model));
    kept.set(id, loading);
    try {
      return (await loading) as T;
    } catch (error) {
      kept.delete(id);
      throw error;
    } finally {
      this.signal?.throwIfAborted();
    }
  }

  /** Returns a word as the model knows it. */
  async describe(key: string): Promise<Described> {
    try {
      return await this.get<Described>("word", { word: key });
    } catch (error) {
      if (error instanceof Refusal) error.key = key;
      throw error;
    }
  }

  /** Describes all the words, and fails for the first that is not known. */
  async describeAll(keys: string[]): Promise<Described[]> {
    const answers = await Promise.allSettled(keys.map((key) => this.describe(key)));
    return answers.map((answer) => {
      if (answer.status === "rejected") throw answer.reason;
      return answer.value;
    });
  }
}
