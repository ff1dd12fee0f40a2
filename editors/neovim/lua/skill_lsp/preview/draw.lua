--- Lays a preview out in a buffer.
local ui = require('skill_lsp.ui')

local M = {}

local namespace = vim.api.nvim_create_namespace('skill_lsp.preview')

---@alias skill_lsp.Chunk { [1]: string, [2]: string? } A text and its highlight group.

local MARKS = {
  argument = 'SkillLspArgument',
  variable = 'SkillLspVariable',
  command = 'SkillLspCommand',
  output = 'SkillLspOutput',
  added = 'SkillLspAdded',
}

local PERMISSIONS =
  { allowed = 'DiagnosticOk', refused = 'DiagnosticError', unknown = 'DiagnosticWarn' }

---@param title string
---@param note string
---@return skill_lsp.Chunk[]
local function heading(title, note)
  return { { '\n\n' .. title, 'Title' }, { note, 'Comment' }, { '\n' } }
end

---@param preview skill_lsp.Preview
---@return skill_lsp.Chunk[]
local function header(preview)
  local harness = vim.iter(preview.harnesses):find(function(it)
    return it.id == preview.harness
  end)
  return {
    { preview.invocation .. ' ', 'Title' },
    { preview.arguments, MARKS.argument },
    { '  in ' .. (harness and harness.title or preview.harness), 'Comment' },
  }
end

---@param preview skill_lsp.Preview
---@return skill_lsp.Chunk[]
local function prompt(preview)
  if preview.outcome ~= 'rendered' then
    local aborted = preview.outcome == 'aborted'
    local cause = { preview.message or '', aborted and 'DiagnosticError' or nil }
    return vim.list_extend(
      heading(aborted and 'Aborted' or 'No prompt', '  nothing is sent'),
      { cause }
    )
  end
  local chunks = heading('The model receives', ('  about %d tokens'):format(preview.tokens))
  if preview.message then
    table.insert(chunks, { preview.message .. '\n', 'DiagnosticInfo' })
  end
  for _, segment in ipairs(preview.segments) do
    table.insert(chunks, { segment.text, MARKS[segment.kind] })
  end
  return chunks
end

---@param preview skill_lsp.Preview
---@return skill_lsp.Chunk[]
local function commands(preview)
  local chunks = #preview.commands > 0 and heading('Shell commands', '') or {}
  for index, command in ipairs(preview.commands) do
    vim.list_extend(chunks, {
      { (index > 1 and '\n$ ' or '$ ') .. ui.visible(command.text) .. '\n  ' },
      { command.permission, PERMISSIONS[command.permission] },
      { ' · ' .. command.reason, 'Comment' },
    })
  end
  return chunks
end

---@param preview skill_lsp.Preview
---@return skill_lsp.Chunk[]
local function attached(preview)
  local files = table.concat(preview.attached, '\n')
  return files == '' and {} or vim.list_extend(heading('Attached files', ''), { { files } })
end

---@param preview skill_lsp.Preview
---@return skill_lsp.Chunk[]
local function listing(preview)
  local entry = preview.listing and { preview.listing }
    or { 'None: the model is not told about it.', 'Comment' }
  return vim.list_extend(heading('Listing entry', ''), { entry })
end

---@param buffer integer
---@param chunks skill_lsp.Chunk[]
local function write(buffer, chunks)
  local lines, marks = { '' }, {}
  for _, chunk in ipairs(chunks) do
    local from = { #lines - 1, #lines[#lines] }
    local parts = vim.split(chunk[1], '\r?\n')
    lines[#lines] = lines[#lines] .. parts[1]
    vim.list_extend(lines, parts, 2)
    if chunk[2] then
      local mark = { hl_group = chunk[2], end_row = #lines - 1, end_col = #lines[#lines] }
      table.insert(marks, { from, mark })
    end
  end
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, lines)
  vim.bo[buffer].modifiable = false
  for _, mark in ipairs(marks) do
    vim.api.nvim_buf_set_extmark(buffer, namespace, mark[1][1], mark[1][2], mark[2])
  end
end

---@param buffer integer
---@param preview skill_lsp.Preview
function M.preview(buffer, preview)
  local chunks = {}
  for _, section in ipairs({ header, prompt, commands, attached, listing }) do
    vim.list_extend(chunks, section(preview))
  end
  write(buffer, chunks)
end

return M
