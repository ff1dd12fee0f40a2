--- The subcommands of `:SkillLsp`.
local preview = require('skill_lsp.preview')

local M = {}

--- Each takes the rest of the command line, if there is any.
---@type table<string, fun(rest: string?)>
local SUBCOMMANDS = {
  preview = function()
    preview.open()
  end,
  arguments = preview.set_arguments,
  harness = preview.set_harness,
  run = preview.run_shell,
  project = require('skill_lsp.project').pick,
  build = require('skill_lsp.server').build,
}

local NAMES = vim.fn.sort(vim.tbl_keys(SUBCOMMANDS))

---@param line string
function M.run(line)
  local name, rest = line:match('^(%S+)%s*(.*)$')
  local subcommand = SUBCOMMANDS[name]
  if not subcommand then
    local message = ('no subcommand `%s`. Try %s.'):format(name, table.concat(NAMES, ', '))
    require('skill_lsp.ui').notify(message)
    return
  end
  subcommand(rest ~= '' and rest or nil)
end

---@param word string
---@param line string
---@return string[]
function M.complete(word, line)
  local is_first_word = line:match('^%s*%S+%s+%S*$') ~= nil
  return vim.tbl_filter(function(name)
    return is_first_word and vim.startswith(name, word)
  end, NAMES)
end

return M
