// Starts `showthat lsp`. All the work is done there.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const LANGUAGES = ["latex", "tex", "markdown", "quarto", "rmd"];

let client;

async function start(files) {
  const settings = vscode.workspace.getConfiguration("showthat");
  const command = settings.get("command");
  client = new LanguageClient(
    "showthat",
    { command, args: ["lsp"] },
    {
      documentSelector: LANGUAGES.flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme }))),
      initializationOptions: { show: settings.get("show") },
      synchronize: { fileEvents: files },
    },
  );
  try {
    await client.start();
  } catch {
    offerSettings(`"${command} lsp" did not start. Install showthat with its lsp extra, or set showthat.command.`);
  }
}

// A message with a button stays on the screen until it is answered.
async function offerSettings(message) {
  if (await vscode.window.showErrorMessage(message, "Open Settings")) {
    vscode.commands.executeCommand("workbench.action.openSettings", "showthat.command");
  }
}

async function stop() {
  if (client?.isRunning()) {
    await client.stop();
  }
}

exports.activate = (context) => {
  const files = vscode.workspace.createFileSystemWatcher("**/*.{tex,sty,cls,md,qmd,toml,yml}");
  const restart = vscode.workspace.onDidChangeConfiguration(async (change) => {
    if (change.affectsConfiguration("showthat")) {
      await stop();
      await start(files);
    }
  });
  context.subscriptions.push(files, restart);
  return start(files);
};

exports.deactivate = stop;
