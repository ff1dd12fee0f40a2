/** The results of the server's own requests. docs/protocol.md describes them. */

export interface Segment {
  text: string;
  kind?: "argument" | "variable" | "command" | "output" | "added" | null;
}

export interface ShellCommand {
  text: string;
  permission: "allowed" | "refused" | "unknown";
  reason: string;
}

export interface Preview {
  invocation: string;
  harness: string;
  harnesses: { id: string; title: string }[];
  arguments: string;
  outcome: "rendered" | "aborted" | "no-prompt";
  message?: string | null;
  segments: Segment[];
  commands: ShellCommand[];
  attached: string[];
  listing: string | null;
  tokens: number;
}

export interface Entry {
  kind: string;
  scope: string;
  path: string;
  uri: string;
  line: number;
  invocation: string;
  description: string | null;
  argument_hint: string | null;
  user_invocable: boolean;
  model_invocable: boolean;
  shadowed_by: string | null;
  over_budget: boolean;
}

export interface Project {
  root: string;
  harness: string;
  title: string;
  failure?: string | null;
  budget: { used: number; limit: number } | null;
  entries: Entry[];
}
