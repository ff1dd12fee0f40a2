- id: skill-lsp
  name: skill-lsp
  description: Check the skills and slash commands of Claude Code, OpenCode and Codex
  entry: skill-lsp check --allow-empty
  language: python
  # A file's place decides whether it is a skill, so `check` does the choosing.
  files: (?i)\.(md|mdx|markdown)$|(^|/)(opencode\.jsonc?|openai\.ya?ml|skill-lsp\.toml)$
  require_serial: true
