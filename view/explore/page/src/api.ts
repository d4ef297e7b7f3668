// The server's JSON API. A word is any bytes, so it travels as a key: percent-encoded.

export interface Word {
  word: string;
  word_base64?: string;
  label?: string;
}

export interface Understood {
  parts?: Record<string, string[]>;
  from_ngrams?: string[];
}

export type Scored = Word & Understood & { score: number };
export type Described = Word & Understood & { rank?: number; count?: number };

export interface Sense {
  share: number;
  words: Word[];
  chosen?: boolean;
}

export interface ModelInfo {
  name: string;
  words: number;
  dim: number;
  mapped: number;
  kind?: string;
  options?: Record<string, unknown>;
  tokens?: number;
  loss?: number[];
}

export function keyOfText(text: string): string {
  return encodeURIComponent(text);
}

export function keyOf(w: Word): string {
  if (w.word_base64 === undefined) return keyOfText(w.word);
  return [...atob(w.word_base64)].map((c) => `%${c.charCodeAt(0).toString(16).padStart(2, "0")}`).join("");
}

export function labelOf(w: Word): string {
  return w.label ?? w.word;
}

export function textOfKey(key: string): string {
  try {
    return decodeURIComponent(key);
  } catch {
    return key.replace(/%([0-9a-f]{2})/gi, (_, hex: string) => (hex < "80" ? String.fromCharCode(parseInt(hex, 16)) : `\\x${hex}`));
  }
}

export class Failure extends Error {
  constructor(message: string, readonly suggestions: Word[] = []) {
    super(message);
  }
}

/** Values are keys, and a list repeats its parameter. */
export type Parameters = Record<string, string | number | string[]>;

export function address(call: string, parameters: Parameters): string {
  const pairs = Object.entries(parameters).flatMap(([name, value]) => [value].flat().map((one) => `${name}=${one}`));
  return `api/${call}?${pairs.join("&")}`;
}

export async function get<T>(call: string, parameters: Parameters = {}): Promise<T> {
  const response = await fetch(address(call, parameters)).catch(() => {
    throw new Failure("The server does not answer. Start wordloom explore again.");
  });
  const body = await response.json();
  if (!response.ok) throw new Failure(body.error, body.suggestions);
  return body as T;
}
