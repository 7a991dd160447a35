// How much the page takes in. `docs/playground.md` lists them.

/** The library's limit for a strategy, which counts bytes. Here it keeps the editor quick. */
export const MAX_TEXT = 256 * 1024;
/** UTF-16 with CRLF takes up to four bytes for one. */
export const MAX_TEXT_FILE_BYTES = 4 * MAX_TEXT + 2;
export const MAX_FILE_BYTES = 64 * 1024 * 1024;
export const MAX_LINK_LENGTH = 100_000;

export const TEXT_TOO_LARGE = `A strategy is at most ${MAX_TEXT / 1024} KB of text.`;
