// Draws the dots straight into pixels, which takes a few milliseconds for 100,000
// of them and needs no graphics card.

import type { Colour } from "../colours";

export class Dots {
  private image = new ImageData(1, 1);
  private pixels = new Uint32Array(1);
  private density = 1;

  constructor(private readonly canvas: HTMLCanvasElement) {}

  resize(width: number, height: number): void {
    this.density = Math.min(devicePixelRatio, Math.sqrt(3e6 / (width * height)));
    this.canvas.width = Math.ceil(width * this.density);
    this.canvas.height = Math.ceil(height * this.density);
    this.image = new ImageData(this.canvas.width, this.canvas.height);
    this.pixels = new Uint32Array(this.image.data.buffer);
  }

  fill(ground: Colour): void {
    this.pixels.fill(ground);
  }

  show(): void {
    this.canvas.getContext("2d")?.putImageData(this.image, 0, 0);
  }

  /** Draws some words, the first on top. screen has x and y for every word. */
  draw(words: number[], screen: Float32Array, colourOf: (word: number) => Colour, radius: number, opacity: number): void {
    const { pixels, density } = this;
    const { width, height } = this.image;
    const reach = Math.ceil(radius * density - 0.5);
    const offsets: number[] = [];
    const alphas: number[] = [];
    for (let y = -reach; y <= reach; y++) {
      for (let x = -reach; x <= reach; x++) {
        const cover = Math.min(1, radius * density + 0.5 - Math.hypot(x, y));
        if (cover < 0.1) continue;
        offsets.push(y * width + x);
        alphas.push(Math.round(256 * opacity * cover));
      }
    }
    for (let v = words.length - 1; v >= 0; v--) {
      const i = words[v];
      const x = (screen[2 * i] * density) | 0;
      const y = (screen[2 * i + 1] * density) | 0;
      if (x < reach || y < reach || x >= width - reach || y >= height - reach) continue;
      const colour = colourOf(i);
      const outer = colour & 0xff00ff; // red and blue are blended in one multiplication
      const green = colour & 0xff00;
      for (let k = 0; k < offsets.length; k++) {
        const at = y * width + x + offsets[k];
        const alpha = alphas[k];
        const old = pixels[at];
        pixels[at] =
          0xff000000 |
          (((Math.imul(outer, alpha) + Math.imul(old & 0xff00ff, 256 - alpha)) >>> 8) & 0xff00ff) |
          (((Math.imul(green, alpha) + Math.imul(old & 0xff00, 256 - alpha)) >>> 8) & 0xff00);
      }
    }
  }
}
