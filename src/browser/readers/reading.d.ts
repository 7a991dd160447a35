// A reader's functions. A `place` tells one board of a frame from the others.
//
//   read(followed)    Every board that it sees, as a list of readings. `followed` is the place of
//                     the board in play, or null while the game is still being looked for.
//   locate(place)     Optional: the board's element.
//   forget(place)     Optional: removes the saved game, so that a reload starts a new one.
//   keepPlaying(), restart()   Optional: in place of pressing a button. They give whether they did.

interface Reading {
  place?: string;
  /** Rows of face values, with 0 or null for an empty cell. Null if the page no longer has them. */
  grid: (number | null)[][] | null;
  score?: number | null;
  over?: boolean;
  /** The page waits for "keep going". */
  won?: boolean;
  /** How many texts near the board say that the game is lost. */
  lossMessages?: number;
  /** Only for a board that was read from what is drawn. */
  drawing?: {
    isMoving: boolean;
    /** For each cell, whether unlike tiles lie on each other there. */
    stacked?: boolean[];
  };
}
