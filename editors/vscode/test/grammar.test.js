// Runs the grammar through VS Code's own tokenizer. That it lists every word of the language is
// tested beside the catalog, in tests/cli/lsp/editors.rs.

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

const SHIPPED = path.join(__dirname, "../../../strategies");

async function loadGrammar() {
  await oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => require("../strat.tmLanguage.json"),
  });
  return registry.loadGrammar("source.strat");
}

const grammar = loadGrammar();

// Each token's text and innermost scope, with the text on its line before and after it.
async function tokenize(text) {
  const tokens = [];
  let state = textmate.INITIAL;
  for (const line of text.split(/\r?\n/)) {
    const result = (await grammar).tokenizeLine(line, state);
    state = result.ruleStack;
    for (const { startIndex, endIndex, scopes } of result.tokens) {
      tokens.push({
        before: line.slice(0, startIndex),
        text: line.slice(startIndex, endIndex),
        after: line.slice(endIndex),
        scope: scopes.at(-1).replace(/\.strat$/, ""),
      });
    }
  }
  assert.equal(state.depth, 1, "a block or a comment is left open");
  return tokens;
}

// What a token of a formatted file must be, going by its place alone.
function expectedScope({ before, text, after }) {
  assert.ok(!before.includes("//"), `a comment is split at ${text}`);
  if (text.startsWith("//")) return /^comment\.line/;
  if (/^[\s{}[\](),:]*$/.test(text)) return /^(source|meta\.block)$/;
  if (before === "") return /^keyword\.control/;
  if (before === "IMPORT ") return /^(entity\.name\.namespace|string)/;
  if (before === "COMPONENT ") return /^support\.type\.component$/;
  if (text === "as") return /^keyword\.other/;
  if (after.startsWith(" {")) return /^entity\.name\.type\.label$/;
  if (after.startsWith(":")) return /^support\.type\.property-name$/;
  if (/^\.?\d/.test(text)) return /^constant\.numeric$/;
  if (text.startsWith('"')) return /^string/;
  if (/^(and|or|not|in|\W+)$/.test(text)) return /^keyword\.operator/;
  if (after.startsWith("(")) return /function$/;
  return /^(variable|constant\.language)/;
}

for (const name of fs.readdirSync(SHIPPED).filter((name) => name.endsWith(".strat"))) {
  test(`every token of ${name} has its scope`, async () => {
    for (const token of await tokenize(fs.readFileSync(path.join(SHIPPED, name), "utf8"))) {
      assert.match(token.scope, expectedScope(token), JSON.stringify(token));
    }
  });
}

test("words are told apart by their place", async () => {
  const tokens = await tokenize(`import "a#b.strat" # why
PARAMS { score: 1_0 in .5..2e3 /* a
b */ }
DEFINE { drop(x): cell(0, 1) % mine(count) }
COMPONENT learned as table { weights: "a//b" }
SEARCH { max_time: 80ms, pruning: none
TABLE last { cells: [wall] }`);
  const expected = {
    import: "keyword.control.import",
    '"a#b.strat"': "string.quoted",
    "# why": "comment.line.number-sign",
    score: "support.type.property-name",
    "1_0": "constant.numeric",
    "..": "keyword.operator",
    "2e3": "constant.numeric",
    "b ": "comment.block",
    drop: "entity.name.function",
    x: "variable.parameter",
    cell: "support.function",
    "%": "keyword.operator",
    mine: "entity.name.function",
    count: "variable.language",
    table: "entity.name.type.label",
    '"a//b"': "string.quoted",
    "80ms": "constant.numeric",
    TABLE: "keyword.control.block",
    wall: "constant.language",
  };
  for (const [text, scope] of Object.entries(expected)) {
    assert.equal(tokens.find((token) => token.text === text)?.scope, scope, text);
  }
});
