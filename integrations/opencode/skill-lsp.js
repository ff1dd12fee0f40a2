// A plugin for OpenCode V2, which runs no language servers. After a tool has written Markdown
// files, it adds what `skill-lsp check` says of them to the tool's result.

import { execFile } from "node:child_process";

/**
 * @typedef {{type: string, text?: string}} Part
 * @typedef {{type?: string, target: string}} Patched
 * @typedef {{content?: string | Part[], output?: {applied?: Patched[]}}} Result
 * @typedef {{tool: string, status: string, input: {path?: string}, result: Result}} Call
 * @typedef {(name: string, handler: (call: Call) => Promise<void>) => Promise<unknown>} Hook
 * @typedef {{location: {directory: string}, tool: {hook: Hook}}} Context
 */

/**
 * @param {Call} call
 * @returns {string[]}
 */
function writtenBy({ tool, status, input, result }) {
  if (status !== "completed") return [];
  if (tool === "write" || tool === "edit") return input.path ? [input.path] : [];
  const patched = tool === "patch" ? (result.output?.applied ?? []) : [];
  return patched.filter(({ type }) => type !== "delete").map(({ target }) => target);
}

/**
 * @param {string[]} paths
 * @param {string} cwd
 * @returns {Promise<string>} what to tell the model, or "" if the files are sound
 */
function check(paths, cwd) {
  const args = ["check", "--format=concise", "--allow-empty", "--", ...paths];
  return new Promise((resolve) => {
    execFile("skill-lsp", args, { cwd }, (error, findings) => {
      if (!error) resolve("");
      else if (error.code === 1) resolve(`skill-lsp found faults, please fix:\n${findings}`);
      else resolve(`skill-lsp could not check this: ${error.message}`);
    });
  });
}

export default {
  id: "skill-lsp",
  /**
   * @param {Context} context
   * @returns {Promise<void>}
   */
  async setup({ location, tool }) {
    await tool.hook("execute.after", async (call) => {
      const paths = writtenBy(call).filter((path) => /\.md$/i.test(path));
      const text = paths.length > 0 ? await check(paths, location.directory) : "";
      if (!text) return;
      const { content = [] } = call.result;
      const parts = typeof content === "string" ? [{ type: "text", text: content }] : content;
      call.result = { ...call.result, content: [...parts, { type: "text", text }] };
    });
  },
};
