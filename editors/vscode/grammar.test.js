const assert = require("node:assert");
const fs = require("node:fs");
const test = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

test("Java is highlighted inside values, and ends with them", async () => {
  await oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const grammar = await new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => require("./syntaxes/jobscript.tmLanguage.json"),
  }).loadGrammar("source.jobscript");
  const line = String.raw`setSettings { CODE: "if (row1.a) print(\"text\\\"more\"); // why", LABEL: "while", FILENAME: '"in.csv" + 12', ESCAPE_CHAR: "\"\"\"", LAST: true }`;
  const { tokens } = grammar.tokenizeLine(line, textmate.INITIAL);
  const scopeOf = (text) => tokens.find((token) => token.endIndex > line.indexOf(text)).scopes.at(-1);
  for (const [text, scope] of Object.entries({
    setSettings: "entity.name.function.jobscript",
    if: "keyword.control.java",
    print: "entity.name.function.java",
    more: "string.quoted.double.java",
    why: "comment.line.double-slash.java",
    while: "string.quoted.double.jobscript",
    "in.csv": "string.quoted.double.java",
    12: "constant.numeric.java",
    LAST: "support.type.property-name.jobscript",
  })) {
    assert.equal(scopeOf(text), scope, text);
  }
});
