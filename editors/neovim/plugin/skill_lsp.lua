if vim.g.loaded_skill_lsp then
  return
end
vim.g.loaded_skill_lsp = true

local group = vim.api.nvim_create_augroup('skill_lsp', {})

vim.api.nvim_create_user_command('SkillLsp', function(command)
  require('skill_lsp.commands').run(command.args)
end, {
  nargs = '+',
  desc = 'Preview a skill, set its arguments, list the project, or build the server',
  complete = function(word, line)
    return require('skill_lsp.commands').complete(word, line)
  end,
})

vim.api.nvim_create_autocmd('LspAttach', {
  group = group,
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == 'skill_lsp' then
      require('skill_lsp.decorations').enable(event.buf)
    end
  end,
})

-- Every new skill needs a new folder.
vim.api.nvim_create_autocmd('BufWritePre', {
  group = group,
  pattern = 'SKILL.md',
  callback = function(event)
    if require('skill_lsp.server').client(event.buf) then
      vim.fn.mkdir(vim.fs.dirname(event.match), 'p')
    end
  end,
})

vim.api.nvim_create_autocmd('PackChanged', {
  group = group,
  callback = function(event)
    if event.data.kind == 'update' then
      require('skill_lsp.server').rebuild_if_built_in(event.data.path)
    end
  end,
})

-- A query cannot see the text in front of a node.
vim.treesitter.query.add_predicate('skill-lsp-after-bang?', function(match, _, source, predicate)
  local row, column, offset = match[predicate[2]][1]:start()
  local before
  if type(source) == 'string' then
    before = source:sub(math.max(offset - 1, 1), offset)
  else
    before = vim.api.nvim_buf_get_text(source, row, math.max(column - 2, 0), row, column, {})[1]
  end
  return before:match('^%s?!$') ~= nil
end, { force = true })
