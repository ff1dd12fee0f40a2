--- Colours, inlay hints and the code lens.
local M = {}

local DEFAULT_LINKS = {
  SkillLspArgument = 'DiffText',
  SkillLspVariable = 'DiffChange',
  SkillLspCommand = 'Special',
  SkillLspOutput = 'DiffAdd',
  SkillLspAdded = 'Comment',
  -- Live placeholders. Many colour schemes leave variables as plain as prose.
  ['@lsp.type.parameter.markdown'] = 'Identifier',
  ['@lsp.type.variable.markdown'] = 'Identifier',
}

---@param buffer integer
function M.enable(buffer)
  for group, link in pairs(DEFAULT_LINKS) do
    vim.api.nvim_set_hl(0, group, { link = link, default = true })
  end
  if vim.treesitter.language.add('bash') then
    -- The server's one colour for a whole command would cover the shell highlighting.
    vim.api.nvim_set_hl(0, '@lsp.type.function.markdown', { link = '@none', default = true })
  end
  if vim.g.skill_lsp_decorations ~= false then
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
    vim.lsp.codelens.enable(true, { bufnr = buffer })
  end
end

return M
