// Starts the page: loads the library, brings back the user's work, and then opens any link.

import { render } from "preact";
import { App } from "./app";
import { listenForArrivals, openLink } from "./arrivals";
import { startAdvising } from "./ask/state";
import { screen, SCREENS } from "./common/route";
import { Task } from "./common/task";
import { startEditor } from "./editor/editor";
import { quick } from "./engine/workers";
import "./styles/index.css";
import { startChecking } from "./write/checking";
import { current, LINKED, restoreStrategies, shipped } from "./write/strategies";
import { restart, startWatching } from "./write/watching";

function isReload(): boolean {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return navigation?.type === "reload";
}

const loading = new Task();
loading.start(async () => {
  shipped.value = await quick.ask("shipped", null);
  restoreStrategies();
  await openLink();
  startEditor();
  startChecking();
  startWatching();
  // A link that has just been followed gets a game of its own.
  if (current.value.name === LINKED && !isReload()) restart();
  startAdvising();
  listenForArrivals();
});

screen.subscribe((name) => {
  document.title = `${SCREENS[name]} · augur playground`;
});

render(<App loading={loading} />, document.getElementById("app")!);
