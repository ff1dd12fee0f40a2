// Builds skill-lsp.vsix:  npm run package -- [--server EXECUTABLE] [--target PLATFORM] [--out FILE]
// Without --server, it builds the server for this machine first.

import { execFileSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";
import process from "node:process";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const { values } = parseArgs({
  options: {
    server: { type: "string" },
    target: { type: "string", default: `${process.platform}-${process.arch}` },
    out: { type: "string", default: "skill-lsp.vsix" },
  },
});
const executable = values.target.startsWith("win32") ? "skill-lsp.exe" : "skill-lsp";

/** @returns {string} */
function buildServer() {
  execFileSync("cargo", ["build", "--release", "--package=skill-lsp"], { stdio: "inherit" });
  return `../../target/release/${executable}`;
}

rmSync("dist", { recursive: true, force: true });
const bundle = { bundle: true, minify: true, outdir: "dist" };
await build({
  ...bundle,
  entryPoints: ["src/extension.ts"],
  platform: "node",
  external: ["vscode"],
});
await build({ ...bundle, entryPoints: ["webview/preview.ts"] });
copyFileSync(values.server ?? buildServer(), `dist/${executable}`);
copyFileSync("../../LICENSE", "LICENSE");
await createVSIX({
  target: values.target,
  packagePath: values.out,
  dependencies: false,
  allowMissingRepository: true,
});
