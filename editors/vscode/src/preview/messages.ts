/** What the extension and the preview's page tell each other. */

import type { Preview } from "../protocol";

export type ToPage =
  { type: "preview"; preview: Preview; isTrusted: boolean } | { type: "notice"; text: string };

export type FromPage =
  | { type: "ready" }
  | { type: "arguments"; text: string }
  | { type: "harness"; id: string }
  | { type: "run" };

/** Spells out the characters with which a command could hide a part of itself. */
export function visible(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (character) => {
    const code = character.codePointAt(0) ?? 0;
    return `<U+${code.toString(16).toUpperCase().padStart(4, "0")}>`;
  });
}
