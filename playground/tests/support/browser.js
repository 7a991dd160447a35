// The installed Chromium, and a plain static host on loopback for it to visit.

import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, resolve } from "node:path";
import sirv from "sirv";

const NAMES = ["chromium", "google-chrome-stable", "google-chrome", "chromium-browser", "chrome"];
const ON_MACOS = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";
const SUB_PATH = "/some/sub-path";

export function findChromium() {
  const names = process.env.CHROME ? [process.env.CHROME] : [...NAMES, ON_MACOS];
  const folders = process.env.PATH.split(delimiter);
  const paths = names.flatMap((name) => folders.map((folder) => resolve(folder, name)));
  const found = paths.find(existsSync);
  if (!found) throw new Error("Chromium is missing. `scripts/test` installs it, or set CHROME.");
  return found;
}

/** Serves `dist` under a sub-path, with no special headers. */
export async function serveSite() {
  const files = sirv("dist");
  const server = createServer((request, response) => {
    if (!request.url.startsWith(`${SUB_PATH}/`)) return response.writeHead(404).end();
    request.url = request.url.slice(SUB_PATH.length);
    files(request, response);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${server.address().port}${SUB_PATH}/`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
