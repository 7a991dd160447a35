/** What a reader gives. It gives null if the page is not its kind, or shows no game just now. */
interface Reading {
  /** Rows of face values, with 0 or null for an empty cell. Null if the page no longer has them. */
  grid: (number | null)[][] | null;
  score?: number | null;
  over?: boolean;
  /** The page waits for "keep going". */
  won?: boolean;
}
