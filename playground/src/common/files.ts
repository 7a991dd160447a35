// The user's files, in and out.

import { quick } from "../engine/workers";
import { MAX_TEXT_FILE_BYTES } from "./limits";

export async function readBytes(file: File, limit: number): Promise<Uint8Array> {
  if (file.size > limit) {
    const megabytes = Math.round(limit / 2 ** 20);
    throw new Error(`${file.name} is larger than the limit of ${megabytes} MB.`);
  }
  return new Uint8Array(await file.arrayBuffer());
}

/** In whichever encoding it was saved, as the command reads it. */
export async function readText(file: File): Promise<string> {
  const attached = await readBytes(file, MAX_TEXT_FILE_BYTES);
  const text = await quick.ask("decode", null, { attached });
  if (text.includes("\0")) throw new Error(`${file.name} is not a text file.`);
  return text;
}

export function saveFile(name: string, text: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text]));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}
