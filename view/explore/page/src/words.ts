// A word is any bytes, so it travels as a key: percent-encoded. Items and documents are words too.

export interface Word {
  word: string;
  word_base64?: string;
  label?: string;
  columns?: Record<string, string>;
}

export function keyOfText(text: string): string {
  return encodeURIComponent(text.toWellFormed());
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
