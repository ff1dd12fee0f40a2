#!/usr/bin/env node
// Runs the executable from this platform's package, which npm chose among the optional ones.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import process from "node:process";

const carrier = `skill-lsp-${process.platform}-${process.arch}`;

/**
 * @param {string} message
 * @returns {never}
 */
function giveUp(message) {
  process.stderr.write(`error: ${message}\n`);
  process.exit(2);
}

/** @returns {string} */
function findExecutable() {
  const name = process.platform === "win32" ? "skill-lsp.exe" : "skill-lsp";
  try {
    return createRequire(import.meta.url).resolve(`${carrier}/${name}`);
  } catch {
    return giveUp(
      `the package ${carrier} is missing. Install skill-lsp with its optional dependencies, ` +
        "or build it with cargo if this platform has no package.",
    );
  }
}

const child = spawn(findExecutable(), process.argv.slice(2), { stdio: "inherit" });
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => giveUp(`cannot start skill-lsp: ${error.message}`));
child.on("exit", (status, signal) => {
  process.exitCode = status ?? 2;
  if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
});
