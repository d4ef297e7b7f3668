// The map's colours, as red, green and blue.

export type Colour = [number, number, number];

function parse(list: string): Colour[] {
  return list.split(" ").map((hex) => [0, 2, 4].map((i) => parseInt(hex.slice(i, i + 2), 16)) as Colour);
}

const clusters = parse("3b82f6 f97316 22a559 a855f7 ec4899 0ea5b7 d9a406 ef4444 84b816 6366f1 b9764b d946ef 14b8a6 7c8aa5 f58f8f 5bb8f5");
const ramp = parse("4f6bd8 27a5b8 5fbf5a eab308 ef4444");

export function css([r, g, b]: Colour): string {
  return `rgb(${r} ${g} ${b})`;
}

export function ofCluster(cluster: number): Colour {
  return clusters[cluster % clusters.length];
}

/** Frequency falls with rank as a power, so the colour goes by the rank's logarithm. */
export function ofRank(rank: number, words: number): Colour {
  const at = (1 - Math.log1p(rank / 100) / Math.log1p(words / 100)) * (ramp.length - 1);
  const i = Math.min(ramp.length - 2, Math.floor(at));
  return ramp[i].map((low, k) => Math.round(low + (ramp[i + 1][k] - low) * (at - i))) as Colour;
}

export const rampCSS = `linear-gradient(to right, ${ramp.map(css).join(", ")})`;
