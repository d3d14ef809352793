// @ts-check
const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/**
 * @param {import("vscode").ExtensionContext} context
 * @returns {Promise<void>}
 */
exports.activate = (context) => {
  /** @type {string} */
  const command = workspace.getConfiguration("gpl").get("compiler", "gplc");
  const client = new LanguageClient("gplc", { command, args: ["lsp"] }, { documentSelector: [{ language: "gpl" }] });
  context.subscriptions.push(client);
  return client.start();
};
