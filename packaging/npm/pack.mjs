// Packs the npm packages:  node pack.mjs --server EXECUTABLE [--target PLATFORM] [--out FOLDER]
// `skill-lsp-PLATFORM` carries the executable, and `skill-lsp` depends on each such package.

import { execFileSync, execSync } from "node:child_process";
import { chmodSync, copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const TARGETS = ["linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64", "win32-x64"];

const here = dirname(fileURLToPath(import.meta.url));
const root = join(here, "../..");
const { server, target, out } = parseArgs({
  options: {
    server: { type: "string" },
    target: { type: "string", default: `${process.platform}-${process.arch}` },
    out: { type: "string", default: "dist" },
  },
}).values;
if (!server) throw new Error("--server must name the executable");
if (!TARGETS.includes(target)) throw new Error(`--target must be one of ${TARGETS.join(", ")}`);

/** @typedef {{name: string, version: string, description: string, license: string}} Crate */

/** @returns {Omit<Crate, "name">} */
function crateMetadata() {
  const json = execFileSync("cargo", ["metadata", "--no-deps", "--format-version=1"], {
    cwd: root,
    encoding: "utf8",
  });
  /** @type {unknown} */
  const metadata = JSON.parse(json);
  const { packages } = /** @type {{packages: Crate[]}} */ (metadata);
  const crate = packages.find(({ name }) => name === "skill-lsp");
  if (!crate) throw new Error("the workspace has no crate skill-lsp");
  return { version: crate.version, description: crate.description, license: crate.license };
}

/**
 * @param {object} manifest
 * @param {string} program the package's one file
 * @param {string} name its name in the package
 * @returns {void}
 */
function pack(manifest, program, name) {
  const folder = mkdtempSync(join(tmpdir(), "skill-lsp-npm-"));
  writeFileSync(join(folder, "package.json"), JSON.stringify(manifest, null, 2));
  copyFileSync(join(root, "LICENSE"), join(folder, "LICENSE"));
  copyFileSync(program, join(folder, name));
  chmodSync(join(folder, name), 0o755);
  // Through a shell, because npm is a batch file on Windows.
  const env = { ...process.env, npm_config_pack_destination: resolve(out) };
  execSync("npm pack --silent", { cwd: folder, env, stdio: "inherit" });
  rmSync(folder, { recursive: true });
}

const crate = crateMetadata();
const [os, cpu] = target.split("-");
mkdirSync(out, { recursive: true });
pack(
  { name: `skill-lsp-${target}`, ...crate, os: [os], cpu: [cpu], preferUnplugged: true },
  server,
  os === "win32" ? "skill-lsp.exe" : "skill-lsp",
);
pack(
  {
    name: "skill-lsp",
    ...crate,
    bin: { "skill-lsp": "launcher.mjs" },
    engines: { node: ">=18" },
    optionalDependencies: Object.fromEntries(
      TARGETS.map((each) => [`skill-lsp-${each}`, crate.version]),
    ),
  },
  join(here, "launcher.mjs"),
  "launcher.mjs",
);
