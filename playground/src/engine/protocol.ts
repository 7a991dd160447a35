// The requests that the engine answers. `engine/src/lib.rs` has the same list.

import type { ReviewData } from "../../../src/review/report/view.js";

/** 16 ranks in reading order, as the command prints a board. */
export type Board = string;
export const DIRECTIONS = ["up", "right", "down", "left"] as const;
export type Direction = (typeof DIRECTIONS)[number];
/** Null for an illegal move. */
export type ByMove<T> = Record<Direction, T | null>;
export type Notation = "face-values" | "ranks" | "first-cell-high" | "first-cell-low";

/** A strategy's text, with the texts that it may import. */
export interface Source {
  name: string;
  text: string;
  others: Record<string, string>;
}

export interface Shipped {
  name: string;
  summary: string;
  text: string;
}

/** Both count from 0. */
export interface Position {
  line: number;
  column: number;
}

export interface Range {
  start: Position;
  end: Position;
}

export interface TextEdit {
  range: Range;
  text: string;
}

export interface Problem {
  range: Range;
  severity: "error" | "warning" | "note";
  message: string;
  help: string;
  fix: { title: string; edits: TextEdit[] } | null;
}

export interface Parameter {
  name: string;
  value: number;
  bounds: [number, number] | null;
  range: Range;
}

export interface Findings {
  problems: Problem[];
  /** Null if there are errors. */
  parameters: Parameter[] | null;
}

export interface Game {
  /** As text, since it has 64 bits. */
  seed: string;
  /** The first letter of each. */
  moves: string;
}

export interface Frame {
  board: Board;
  score: number;
  moves: number;
  legal: Direction[];
  /** Where the last move took the tile of each cell. */
  destinations: (number | null)[] | null;
}

export interface BoardScore {
  total: number | null;
  components: { name: string; score: number | null }[];
}

export interface Decision {
  /** The moves that were played first, and how long they took. */
  played: Direction[];
  seconds: number;
  hint: { best: Direction | null; depth: number; nodes: number; values: ByMove<number> };
  scores: ByMove<BoardScore>;
  verdict: string | null;
}

export interface Interim {
  games: number;
  games_expected: number;
  means: [number, number];
  difference: { mean: number; ci95: [number, number] | null; verdict: string };
  sentence: string;
}

export interface Advice {
  best: Direction | null;
  horizon: number;
  chances: ByMove<number>;
  chance_words: ByMove<string>;
  /** Each chance's 95% interval. Null also where it is too narrow to matter. */
  interval_words: ByMove<string>;
  reason: string;
}

export interface Drill {
  answer: { board: Board; is_right: boolean; comment: string } | null;
  question: { board: Board; number: number; remaining: number; is_repeat: boolean } | null;
  legal: Direction[];
  tally: string;
}

export interface Count {
  done: number;
  total: number;
}

interface Cursor {
  source: Source;
  position: Position;
}

interface Method<Params, Result, Progress = never> {
  params: Params;
  result: Result;
  progress: Progress;
}

export interface Methods {
  shipped: Method<null, Shipped[]>;
  decode: Method<null, string>;
  highlight: Method<Source, { range: Range; kind: string }[]>;
  complete: Method<Cursor, { label: string; kind: string; detail: string; edit: TextEdit }[]>;
  hover: Method<Cursor, { range: Range; plain_text: string } | null>;
  format: Method<Source, TextEdit[]>;
  check: Method<Source, Findings>;
  lint: Method<Source, Findings>;
  read_board: Method<{ text: string; notation: Notation }, Board>;
  slides: Method<Board, Partial<Record<Direction, Board>>>;
  position: Method<Game, Frame>;
  record: Method<Game, string>;
  decide: Method<{ source: Source; game: Game; milliseconds: number }, Decision>;
  compare: Method<{ sources: [Source, Source]; depth: number | null }, string, Interim>;
  advise: Method<Board, Advice>;
  review: Method<{ name: string; game: number }, { games: number; view: ReviewData }, Count>;
  start_drill: Method<{ episode: number | null; seed: number }, Drill>;
  answer_drill: Method<Direction, Drill>;
}

export interface ToWorker {
  /** Only in a worker's first message. */
  module?: WebAssembly.Module;
  weights?: { path: string; bytes: Uint8Array };
  request: { method: string; params: unknown };
  attached?: Uint8Array;
}

export interface Answer {
  result?: unknown;
  error?: string;
  /** The paths of the weights that it looked for in vain. */
  missing: string[];
}

export type FromWorker = { answer: Answer } | { progress: unknown } | { crash: string };
