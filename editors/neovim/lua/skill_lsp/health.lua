local server = require('skill_lsp.server')

local M = {}

local function check_executable()
  local cmd = vim.lsp.config.skill_lsp.cmd
  local executable = type(cmd) == 'table' and cmd[1] or server.executable()
  if not executable then
    vim.health.error(server.MISSING)
    return
  end
  local started, process = pcall(vim.system, { executable, '--version' }, { text = true })
  local result = started and process:wait(10000)
  if result and result.code == 0 then
    vim.health.ok(('%s at %s'):format(vim.trim(result.stdout), executable))
  else
    vim.health.error(executable .. ' does not run', 'Run `:SkillLsp build`, or install it again.')
  end
end

function M.check()
  vim.health.start('skill-lsp')
  if vim.fn.has('nvim-0.12') == 0 then
    vim.health.error('Neovim 0.12 or later is needed')
    return
  end
  check_executable()
  if vim.lsp.is_enabled('skill_lsp') then
    vim.health.ok('enabled')
  else
    vim.health.warn('not enabled', "Add `vim.lsp.enable('skill_lsp')` to init.lua.")
  end
  if vim.treesitter.language.add('bash') then
    vim.health.ok('injected commands are highlighted as shell')
  else
    vim.health.info(
      'Install the `bash` tree-sitter parser to highlight injected commands as shell.'
    )
  end
  vim.health.info('The server logs to ' .. vim.lsp.log.get_filename())
end

return M
