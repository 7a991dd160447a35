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
import { restoreStrategies, shipped } from "./write/strategies";
import { startWatching } from "./write/watching";

const loading = new Task();
loading.start(async () => {
  shipped.value = await quick.ask("shipped", null);
  restoreStrategies();
  startEditor();
  startChecking();
  startWatching();
  startAdvising();
  listenForArrivals();
  await openLink();
});

screen.subscribe((name) => {
  document.title = `${SCREENS[name]} · augur playground`;
});

render(<App loading={loading} />, document.getElementById("app")!);
