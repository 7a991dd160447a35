// Links that hold a strategy or a board: `#write?strategy=…` and `#ask?board=…`.

import type { Board } from "../engine/protocol";
import { MAX_LINK_LENGTH, MAX_TEXT, TEXT_TOO_LARGE } from "./limits";

/** zlib's format. Its checksum tells a damaged link from another strategy. */
const COMPRESSION = "deflate";

export type Linked = { strategy: string } | { board: string };

function linkTo(fragment: string): string {
  return new URL(`#${fragment}`, location.href).href;
}

export function linkToBoard(board: Board): string {
  return linkTo(`ask?board=${board}`);
}

export async function linkToStrategy(text: string): Promise<string> {
  const compressed = new Blob([text]).stream().pipeThrough(new CompressionStream(COMPRESSION));
  const bytes = new Uint8Array(await new Response(compressed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const code = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  const fragment = `write?strategy=${code}`;
  if (fragment.length > MAX_LINK_LENGTH) {
    throw new Error("This strategy is too long for a link. Save it as a file.");
  }
  return linkTo(fragment);
}

/** What a fragment, without its `#`, holds. Null if it only names a screen. */
export async function readLink(fragment: string): Promise<Linked | null> {
  if (fragment.length > MAX_LINK_LENGTH) {
    throw new Error(`it is longer than ${MAX_LINK_LENGTH.toLocaleString("en")} characters.`);
  }
  if (!fragment.includes("?")) return null;
  const fields = new URLSearchParams(fragment.slice(fragment.indexOf("?")));
  const strategy = fields.get("strategy");
  const board = fields.get("board");
  if (strategy !== null) return { strategy: await inflate(strategy) };
  if (board !== null) return { board };
  throw new Error("it holds neither a strategy nor a board.");
}

/** It stops at the limit, since a short link can inflate a thousandfold. */
async function inflate(code: string): Promise<string> {
  let length = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      length += chunk.length;
      if (length > MAX_TEXT) throw new Error();
      stream.enqueue(chunk);
    },
  });
  try {
    const binary = atob(code.replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
    const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream(COMPRESSION));
    return await new Response(inflated.pipeThrough(limit)).text();
  } catch (error) {
    const why =
      length > MAX_TEXT ? `it is too large. ${TEXT_TOO_LARGE}` : "it is damaged or cut off.";
    throw new Error(why, { cause: error });
  }
}
