// Writes labels where there is still room, so the first to ask are the ones seen.

const cell = 6; // pixels

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export class Labels {
  private readonly columns: number;
  private readonly taken: Uint8Array;
  /** What was written, and where, for finding what the pointer is on. */
  private readonly written: { word: number; x: number; y: number; width: number }[] = [];
  private readonly maxLetters: number;
  private size = 0;

  constructor(private readonly pen: CanvasRenderingContext2D, width: number, height: number, private readonly family: string) {
    this.maxLetters = Math.min(32, Math.floor(width / 18));
    this.columns = Math.ceil(width / cell);
    this.taken = new Uint8Array(this.columns * Math.ceil(height / cell));
  }

  style(size: number, weight: number, ink: string, halo: string): void {
    this.size = size;
    Object.assign(this.pen, {
      font: `${weight} ${size}px ${this.family}`,
      fillStyle: ink,
      strokeStyle: halo,
      lineWidth: 3.5,
      lineJoin: "round",
      textBaseline: "middle",
    });
  }

  wordAt(x: number, y: number): number | undefined {
    return this.written.find((label) => x >= label.x && x <= label.x + label.width && Math.abs(y - label.y) < 8)?.word;
  }

  /** Keeps labels off a rectangle, and off so many cells around it. */
  block({ x, y, width, height }: Box, margin = 0): void {
    const [left, right] = [Math.max(0, (x / cell | 0) - margin), Math.min(this.columns, ((x + width) / cell | 0) + margin + 1)];
    for (let row = Math.max(0, (y / cell | 0) - margin); row <= ((y + height) / cell | 0) + margin; row++) {
      this.taken.fill(1, row * this.columns + left, row * this.columns + right);
    }
  }

  /** Reports whether a rectangle is on the screen, and no part of it is taken. */
  private isFree({ x, y, width, height }: Box): boolean {
    const [left, right, top, bottom] = [x / cell | 0, (x + width) / cell | 0, y / cell | 0, (y + height) / cell | 0];
    if (x < 0 || y < 0 || right >= this.columns || (bottom + 1) * this.columns > this.taken.length) return false;
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) if (this.taken[row * this.columns + column]) return false;
    }
    return true;
  }

  /** Writes to the right of a dot. A label that matters also tries the other sides. */
  write(word: number, label: string, x: number, y: number, matters: boolean): void {
    const gap = matters ? 9 : 5;
    const text = label.length > this.maxLetters ? `${label.slice(0, this.maxLetters - 1).toWellFormed()}…` : label;
    const isTaken = (dx: number): boolean => this.taken[((y / cell) | 0) * this.columns + (((x + dx) / cell) | 0)] === 1;
    if (!matters && (isTaken(gap) || isTaken(gap + 3 * text.length) || isTaken(gap + 5 * text.length))) return; // saves measuring
    const { width } = this.pen.measureText(text);
    const sides = [[gap, 0]];
    for (const far of matters ? [1, 2] : []) {
      const rise = far * (this.size + 4);
      sides.push([-gap - width, 0], [-width / 2, -rise], [-width / 2, rise], [gap, -rise], [gap, rise], [-gap - width, -rise], [-gap - width, rise]);
    }
    const boxAt = ([dx, dy]: number[]): Box => ({ x: x + dx, y: y + dy - this.size / 2, width, height: this.size - 2 });
    const side = sides.find((offset) => this.isFree(boxAt(offset)));
    if (!side) return;
    this.block(boxAt(side), matters ? 0 : 2);
    this.pen.strokeText(text, x + side[0], y + side[1]);
    this.pen.fillText(text, x + side[0], y + side[1]);
    this.written.push({ word, x: x + side[0], y: y + side[1], width });
  }
}
