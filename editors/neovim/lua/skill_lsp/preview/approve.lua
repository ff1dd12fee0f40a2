local ui = require('skill_lsp.ui')

--- The commands that the user has seen and agreed to run, in a folder that `:trust` knows.
---@param preview skill_lsp.Preview
---@param client vim.lsp.Client
---@param source integer
---@return string[]?
return function(preview, client, source)
  if preview.outcome ~= 'rendered' or #preview.commands == 0 then
    ui.notify('this invocation runs no shell commands.')
    return nil
  end
  local folder = client.root_dir or vim.fs.dirname(vim.api.nvim_buf_get_name(source))
  if not vim.secure.read(folder) then
    ui.notify(('commands run only in a trusted folder, and %s is not one.'):format(folder))
    return nil
  end
  local texts, question = {}, ''
  for _, command in ipairs(preview.commands) do
    table.insert(texts, command.text)
    question = question .. '$ ' .. ui.visible(command.text) .. '\n'
  end
  local answer =
    vim.fn.confirm(question .. 'Run these commands on your machine?', '&Run\n&Cancel', 2)
  return answer == 1 and texts or nil
end
