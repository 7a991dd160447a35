// Starts `augur lsp` for .strat files.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @returns {Promise<void>} */
async function start() {
  const command = vscode.workspace.getConfiguration("augur").get("path", "augur");
  const documentSelector = [
    { language: "strat", scheme: "file" },
    { language: "strat", scheme: "untitled" },
  ];
  client = new LanguageClient("augur", "augur", { command, args: ["lsp"] }, { documentSelector });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(`Cannot start "${command} lsp". Install augur, or set augur.path to it.`);
  }
}

/** @returns {Promise<void>} */
async function stop() {
  if (client?.isRunning()) {
    await client.dispose();
  }
}

/** @returns {Promise<void>} */
async function restart() {
  await stop();
  await start();
}

/**
 * @param {vscode.ExtensionContext} context
 * @returns {Promise<void>}
 */
function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerCommand("augur.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("augur.path")) {
        restart();
      }
    }),
  );
  return start();
}

module.exports = { activate, deactivate: stop };
