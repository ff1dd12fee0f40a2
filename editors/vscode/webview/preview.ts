/** Draws the preview. Strings become text nodes, so nothing in a file is ever read as HTML. */

import { type FromPage, type ToPage, visible } from "../src/preview/messages";
import type { Preview, Segment, ShellCommand } from "../src/protocol";

const MEANINGS: Record<NonNullable<Segment["kind"]>, string> = {
  argument: "From the arguments",
  variable: "The value of a variable",
  command: "The output of this command goes here",
  output: "The output of a command",
  added: "Added by the harness",
};

const extension = acquireVsCodeApi();
const header = document.querySelector("header") as HTMLElement;
const main = document.querySelector("main") as HTMLElement;
const invocation = document.querySelector("label") as HTMLLabelElement;
const argumentsField = document.querySelector("input") as HTMLInputElement;
const harnessSwitch = document.querySelector("select") as HTMLSelectElement;

function send(message: FromPage): void {
  extension.postMessage(message);
}

function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const created = document.createElement(tag);
  created.className = className;
  created.append(...children);
  return created;
}

function section(title: string, note: string, ...children: Node[]): HTMLElement {
  const heading = element("h2", "", title, element("span", "note", note));
  return element("section", "", heading, ...children);
}

function segmentNode({ text, kind }: Segment): Node | string {
  if (!kind) return text;
  const mark = element("mark", kind, text);
  mark.title = MEANINGS[kind];
  return mark;
}

function promptSection({ outcome, message, segments, tokens }: Preview): HTMLElement {
  if (outcome !== "rendered") {
    const title = outcome === "aborted" ? "Aborted" : "No prompt";
    return section(title, "nothing is sent", element("pre", outcome, message ?? ""));
  }
  const prompt = element("pre", "prompt");
  // One at a time: there may be more segments than a call takes arguments.
  for (const segment of segments) prompt.append(segmentNode(segment));
  const remark = message ? [element("p", "note", message)] : [];
  return section("The model receives", `about ${tokens} tokens`, ...remark, prompt);
}

function commandRow({ text, permission, reason }: ShellCommand): HTMLElement {
  const verdict = element("div", "note", element("span", permission, permission), " · ", reason);
  return element("li", "", element("pre", "", visible(text)), verdict);
}

function commandsSection({ commands, outcome }: Preview, isTrusted: boolean): HTMLElement {
  const result = section("Shell commands", "", element("ul", "", ...commands.map(commandRow)));
  if (outcome !== "rendered") return result;
  if (isTrusted) {
    const button = element("button", "", "Run shell commands…");
    button.addEventListener("click", () => {
      send({ type: "run" });
    });
    result.append(button);
  } else {
    result.append(element("p", "note", "Trust this workspace to run them here."));
  }
  return result;
}

function attachedSection({ attached }: Preview): HTMLElement {
  return section("Attached files", "sent with the prompt", element("pre", "", attached.join("\n")));
}

function listingSection({ listing }: Preview): HTMLElement {
  return listing === null
    ? section("Listing entry", "none: the model is not told about it")
    : section("Listing entry", "what the model chooses by", element("pre", "listing", listing));
}

function draw(preview: Preview, isTrusted: boolean): void {
  invocation.textContent = preview.invocation;
  const isTyping = document.hasFocus() && document.activeElement === argumentsField;
  if (!isTyping) argumentsField.value = preview.arguments;
  harnessSwitch.replaceChildren(...preview.harnesses.map(({ id, title }) => new Option(title, id)));
  harnessSwitch.value = preview.harness;
  main.replaceChildren(
    promptSection(preview),
    preview.commands.length > 0 ? commandsSection(preview, isTrusted) : "",
    preview.attached.length > 0 ? attachedSection(preview) : "",
    listingSection(preview),
  );
}

window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  header.hidden = data.type !== "preview";
  if (data.type === "preview") draw(data.preview, data.isTrusted);
  else main.replaceChildren(element("p", "note", data.text));
});
argumentsField.addEventListener("input", () => {
  send({ type: "arguments", text: argumentsField.value });
});
harnessSwitch.addEventListener("change", () => {
  send({ type: "harness", id: harnessSwitch.value });
});
send({ type: "ready" });
