// The map's colours, packed as a canvas holds a pixel: red in the lowest byte.

export type Colour = number;

export function pack([r, g, b]: number[]): Colour {
  return ((0xff << 24) | (b << 16) | (g << 8) | r) >>> 0;
}

function unpack(colour: Colour): number[] {
  return [0, 8, 16].map((shift) => (colour >> shift) & 0xff);
}

function parse(list: string): Colour[] {
  return list.split(" ").map((hex) => pack([0, 2, 4].map((i) => parseInt(hex.slice(i, i + 2), 16))));
}

export const palette = parse("3b82f6 f97316 22a559 a855f7 ec4899 0ea5b7 d9a406 ef4444 84b816 6366f1 b9764b d946ef 0f766e 9f1239 f58f8f 5bb8f5");
export const [grey] = parse("9aa3b2");
const ramp = parse("4f6bd8 27a5b8 5fbf5a eab308 ef4444");

export function css(colour: Colour): string {
  return `rgb(${unpack(colour).join(" ")})`;
}

export function ofGroup(group: number): Colour {
  return palette[group % palette.length];
}

/** Returns the colour at a share of the ramp, from 0 to 1. */
export function onRamp(share: number): Colour {
  const at = share * (ramp.length - 1);
  const i = Math.min(ramp.length - 2, Math.floor(at));
  const high = unpack(ramp[i + 1]);
  return pack(unpack(ramp[i]).map((low, k) => Math.round(low + (high[k] - low) * (at - i))));
}

export const rampCSS = `linear-gradient(to right, ${ramp.map(css).join(", ")})`;
