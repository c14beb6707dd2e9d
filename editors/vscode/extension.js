const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

async function start(watcher) {
  const settings = vscode.workspace.getConfiguration("jobscript");
  const command = settings.get("path");
  client = new LanguageClient("jobscript", "jobscript", { command, args: ["lsp"] }, {
    documentSelector: [{ language: "jobscript" }, { scheme: "file", pattern: "**/*.item" }],
    initializationOptions: { hints: settings.get("hints") },
    synchronize: { fileEvents: watcher },
  });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(`Cannot start "${command} lsp". Install jobscript, or set jobscript.path.`);
  }
}

async function stop() {
  if (client?.isRunning()) await client.stop();
}

async function activate(context) {
  const watcher = vscode.workspace.createFileSystemWatcher("**/*.{job,jobscript,item,java}");
  const restart = vscode.workspace.onDidChangeConfiguration(async (change) => {
    if (change.affectsConfiguration("jobscript")) {
      await stop();
      await start(watcher);
    }
  });
  context.subscriptions.push(watcher, restart);
  await start(watcher);
}

module.exports = { activate, deactivate: stop };
