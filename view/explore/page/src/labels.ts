// Writes labels where there is still room, so the first to ask are the ones seen.

const cell = 6; // pixels

export class Labels {
  private readonly columns: number;
  private readonly taken: Uint8Array;
  /** What was written, and where, for finding what the pointer is on. */
  readonly written: { word: number; x: number; y: number; width: number }[] = [];
  private size = 0;

  constructor(private readonly pen: CanvasRenderingContext2D, width: number, height: number, private readonly family: string) {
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

  /** Keeps labels off a rectangle. It reports false, and does nothing, if a part is taken or outside. */
  claim(x: number, y: number, width: number, height: number, margin = 0): boolean {
    const [left, right, top, bottom] = [x / cell | 0, (x + width) / cell | 0, y / cell | 0, (y + height) / cell | 0];
    if (x < 0 || y < 0 || right >= this.columns || (bottom + 1) * this.columns > this.taken.length) return false;
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) if (this.taken[row * this.columns + column]) return false;
    }
    for (let row = Math.max(0, top - margin); row <= bottom + margin; row++) {
      this.taken.fill(1, row * this.columns + Math.max(0, left - margin), row * this.columns + Math.min(this.columns, right + margin + 1));
    }
    return true;
  }

  /** Writes to the right of a dot. A label that matters also tries the other sides. */
  write(word: number, label: string, x: number, y: number, matters: boolean): void {
    const gap = matters ? 8 : 5;
    const isTaken = (dx: number): boolean => this.taken[((y / cell) | 0) * this.columns + (((x + dx) / cell) | 0)] === 1;
    if (!matters && (isTaken(gap) || isTaken(gap + 3 * label.length) || isTaken(gap + 5 * label.length))) return; // saves measuring
    const text = label.length > 40 ? `${label.slice(0, 39)}…` : label;
    const { width } = this.pen.measureText(text);
    const sides = [[gap, 0]];
    for (const far of matters ? [1, 2] : []) {
      const rise = far * (this.size + 4);
      sides.push([-gap - width, 0], [-width / 2, -rise], [-width / 2, rise], [gap, -rise], [gap, rise], [-gap - width, -rise], [-gap - width, rise]);
    }
    const side = sides.find(([dx, dy]) => this.claim(x + dx, y + dy - this.size / 2, width, this.size - 2, matters ? 0 : 2));
    if (!side) return;
    this.pen.strokeText(text, x + side[0], y + side[1]);
    this.pen.fillText(text, x + side[0], y + side[1]);
    this.written.push({ word, x: x + side[0], y: y + side[1], width });
  }
}
