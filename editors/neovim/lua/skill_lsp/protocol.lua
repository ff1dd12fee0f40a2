---@meta
--- The results of the server's own requests. docs/protocol.md describes them.

---@class skill_lsp.Segment
---@field text string
---@field kind? 'argument'|'variable'|'command'|'output'|'added'

---@class skill_lsp.ShellCommand
---@field text string
---@field permission 'allowed'|'refused'|'unknown'
---@field reason string

---@class skill_lsp.Harness
---@field id string
---@field title string

---@class skill_lsp.Preview
---@field invocation string
---@field harness string
---@field harnesses skill_lsp.Harness[]
---@field arguments string
---@field outcome 'rendered'|'aborted'|'no-prompt'
---@field message? string
---@field segments skill_lsp.Segment[]
---@field commands skill_lsp.ShellCommand[]
---@field attached string[]
---@field listing? string
---@field tokens integer

---@class skill_lsp.Entry
---@field kind string
---@field scope string
---@field uri string
---@field line integer
---@field invocation string
---@field description? string
---@field user_invocable boolean
---@field model_invocable boolean
---@field shadowed_by? string
---@field over_budget boolean

---@class skill_lsp.Project
---@field root string
---@field title string
---@field failure? string
---@field budget? { used: integer, limit: integer }
---@field entries skill_lsp.Entry[]
