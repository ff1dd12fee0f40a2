--- Which buffers are shown to the server, and as part of which workspace.
local M = {}

local OTHER_FILES = { '/opencode%.jsonc?$', '/agents/openai%.yaml$', '/skill%-lsp%.toml$' }

--- The server decides what a Markdown file is. These words only spare a README from starting it.
local PATH_WORDS = { 'skill', 'command', 'agent', 'prompt', 'claude', 'opencode', 'codex' }

local ROOT_MARKERS = {
  '.git',
  { 'skill-lsp.toml', '.claude', '.claude-plugin', '.opencode', '.codex', '.agents' },
}

---@param buffer integer
---@return boolean
local function may_concern_server(buffer)
  local path = vim.fs.normalize(vim.api.nvim_buf_get_name(buffer)):lower()
  local patterns = vim.bo[buffer].filetype == 'markdown' and PATH_WORDS or OTHER_FILES
  return vim.iter(patterns):any(function(pattern)
    return path:find(pattern) ~= nil
  end)
end

---@param buffer integer The working directory stands in for one that has no file.
---@return string?
function M.root_of(buffer)
  local root = vim.fs.root(buffer, ROOT_MARKERS)
  -- ~/.claude must not make the whole home folder a workspace.
  return root ~= vim.fs.normalize('~') and root or nil
end

---@param buffer integer
---@param attach fun(root: string?)
function M.root_dir(buffer, attach)
  if may_concern_server(buffer) then
    attach(M.root_of(buffer))
  end
end

return M
