// The page that `review --report` writes: a choice of its games, and the view of the chosen one.

/** @param {typeof import("./view.js").showReview} show The page holds both scripts, so it has no imports. */
export function openPage(show) {
  const games = [...document.querySelectorAll("script[data-game]")];
  const chooser = document.createElement("select");
  chooser.append(...games.map((game) => new Option(game.getAttribute("data-game") ?? "")));
  const label = document.createElement("label");
  label.append("Game", chooser);
  label.hidden = games.length < 2;
  const view = document.createElement("div");
  document.querySelector("main")?.append(label, view);

  const showChosen = () => show(view, JSON.parse(games[chooser.selectedIndex].textContent ?? ""));
  chooser.addEventListener("change", showChosen);
  if (games.length > 0) showChosen().focus();
}
