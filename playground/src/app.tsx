// The frame around the screens.

import type { VNode } from "preact";
import { AskScreen } from "./ask/screen";
import { Failure } from "./common/controls";
import { screen, SCREENS } from "./common/route";
import type { Task } from "./common/task";
import { Toasts } from "./common/toasts";
import icon from "./icon.svg";
import { PlayScreen } from "./play/screen";
import { ReviewScreen } from "./review/screen";
import { WriteScreen } from "./write/screen";

const VIEWS = { write: WriteScreen, ask: AskScreen, play: PlayScreen, review: ReviewScreen };

export function App({ loading }: { loading: Task }): VNode {
  return (
    <>
      <header class="masthead">
        <h1>
          <img src={icon} alt="" width="24" height="24" />
          augur
        </h1>
        <p class="muted tagline">A workbench for 2048 strategies</p>
        <nav aria-label="Screens">
          {Object.entries(SCREENS).map(([name, title]) => (
            <a href={`#${name}`} aria-current={name === screen.value ? "page" : undefined}>
              {title}
            </a>
          ))}
        </nav>
      </header>
      <main>
        <Content loading={loading} />
      </main>
      <Toasts />
    </>
  );
}

function Content({ loading }: { loading: Task }): VNode {
  if (loading.error.value !== null) {
    return <Failure text={loading.error.value} retry={() => location.reload()} />;
  }
  if (loading.isRunning.value) {
    return (
      <p class="invitation muted" role="status">
        <span class="spinner" />
        Loading augur…
      </p>
    );
  }
  const View = VIEWS[screen.value];
  return <View />;
}
