-- A plugin manager that adds this folder after start-up does not source plugin/.
vim.cmd.runtime('plugin/skill_lsp.lua')

local server = require('skill_lsp.server')

---@type vim.lsp.Config
return {
  cmd = server.start,
  filetypes = { 'markdown', 'json', 'jsonc', 'yaml', 'toml' },
  root_dir = require('skill_lsp.files').root_dir,
  flags = { debounce_text_changes = 30 },
  on_exit = server.on_exit,
  commands = {
    ['skill-lsp.showPreview'] = function(_, context)
      require('skill_lsp.preview').open(context.bufnr)
    end,
  },
  handlers = {
    ['skill-lsp/projectChanged'] = function()
      require('skill_lsp.preview').refresh()
    end,
  },
}
