import { about } from "./about";
import { compare } from "./compare";
import { history } from "./history";
import { main } from "./main";
import type { Panel } from "./panel";
import { analogy, axis, odd, senses } from "./puzzles";

/** By their names in the address. */
export const panels: Record<string, Panel> = { "": main, history, senses, analogy, odd, axis, compare, model: about };
