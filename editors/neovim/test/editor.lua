--- One sitting in Neovim, with fixtures/sample-project. Each step builds on those before it.
--- `.ci/neovim` runs it, after the init.lua of docs/editors.md.
package.path = vim.fs.dirname(vim.fs.dirname(arg[0])) .. '/?.lua;' .. package.path
local user = require('test.support')
local step, expect, press = user.step, user.expect, user.press

local TRIAGE = '.claude/skills/triage/SKILL.md'
vim.o.showmode = false
-- `nvim -l` sets it, which turns some of Neovim's silent failures into errors.
vim.o.verbose = 0
local notified = user.notifications()

---@return string
local function preview()
  local buffer = vim.fn.bufnr('skill-lsp://preview')
  return buffer == -1 and '' or user.text(buffer) .. '\n' .. user.marks(buffer)
end

---@return string
local function hover()
  local window = vim.b.lsp_floating_preview
  local is_open = window and vim.api.nvim_win_is_valid(window)
  return is_open and user.text(vim.api.nvim_win_get_buf(window)) or ''
end

---@return string
local function health()
  vim.cmd('silent checkhealth skill_lsp')
  expect(user.text, 'The server logs to')
  local report = user.text()
  vim.cmd.bwipeout()
  return report
end

step('injected commands are parsed as shell', function()
  local source = '!`a` x:!`no` `no` ! `no` !``no``\n\né !`b c`\n\n```!\nd\n```\n\n~~~!\nno\n~~~\n'
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split(source, '\n'))
  -- Neovim ships no bash parser. Any other shows which regions it would get.
  local stand_in = vim.api.nvim_get_runtime_file('parser/lua.*', false)[1]
  vim.treesitter.language.add('bash', { path = stand_in, symbol_name = 'lua' })
  for _, parser in ipairs({
    assert(vim.treesitter.get_parser(buffer, 'markdown')),
    vim.treesitter.get_string_parser(source, 'markdown'),
  }) do
    local commands = {}
    parser:parse(true)
    parser:for_each_tree(function(tree, language)
      if language:lang() == 'bash' then
        local range = tree:included_ranges(true)[1]
        table.insert(commands, vim.trim(source:sub(range[3] + 1, range[6])))
      end
    end)
    table.sort(commands)
    assert(vim.deep_equal(commands, { 'a', 'b c', 'd' }), vim.inspect(commands))
  end
end)

step('a README does not start the server', function()
  vim.cmd.edit('README.md')
  local config = assert(vim.lsp.config.skill_lsp)
  config.root_dir(0, function()
    error('the buffer was attached')
  end)
end)

step('without a server, the plugin says how to get one', function()
  local path = vim.env.PATH
  vim.env.PATH = '/nowhere'
  vim.cmd.edit(TRIAGE)
  expect(notified, 'Run `:SkillLsp build`')
  expect(health, 'ERROR the server is not installed')
  vim.env.PATH = path
  expect(health, 'OK skill-lsp ')
end)

step('the picker works before any skill is open', function()
  vim.cmd('silent %bwipeout')
  user.will_choose('/failures')
  vim.cmd('SkillLsp project')
  expect(user.text, 'Explain the test results')
end)

step('a skill gets its diagnostic, code lens and colours', function()
  user.open(TRIAGE)
  expect(user.diagnostics, '10:8 glued-injection')
  expect(function()
    return vim.inspect(vim.lsp.codelens.get({ bufnr = 0 }))
  end, '/triage')
  expect(function()
    return vim.inspect(vim.lsp.semantic_tokens.get_at_pos(0, 7, 16))
  end, 'parameter')
end)

step('a hover uses the sample arguments', function()
  vim.cmd('SkillLsp arguments 482 "log in"')
  press('gggrx')
  expect(preview, 'Triage issue #482 in log in.')
  press('8G16|K')
  expect(hover, 'Triage issue #482 in log in.')
end)

step('the preview marks arguments, and has the listing entry and tokens', function()
  expect(preview, 'SkillLspArgument(482)')
  expect(preview, '- triage: Find the cause of a bug report')
  expect(preview, ' tokens')
end)

step('a quick fix makes the diagnostic go', function()
  user.will_choose('Put a space before')
  press('10G9|gra')
  expect(user.text, 'Branch: !`git')
  expect(user.diagnostics, 'glued-injection', 'absent')
end)

step('the preview follows typing', function()
  press('Go日本語 in $area<Esc>')
  expect(preview, '日本語 in log in')
end)

step('shell commands run only after trust and approval', function()
  local IGNORE, RUN, CANCEL = 1, 1, 2
  user.will_answer(IGNORE)
  vim.cmd('SkillLsp run')
  expect(notified, 'only in a trusted folder')

  vim.secure.trust({ action = 'allow', path = vim.fn.getcwd() })
  local asked = user.will_answer(CANCEL)
  vim.cmd('SkillLsp run')
  expect(asked, '$ git branch --show-current')
  expect(preview, 'fix-login', 'absent')

  user.will_answer(RUN)
  press('<C-w>lr<C-w>h')
  expect(preview, 'SkillLspOutput(fix-login)')
  vim.cmd('silent write')
end)

step('the preview shows an abort, and switches harness', function()
  user.open('.claude/commands/failures.md')
  expect(preview, 'Aborted')
  user.will_choose('OpenCode')
  press('<C-w>ls<C-w>h')
  expect(preview, 'Explain each failure')
end)

step('a template in opencode.json is checked', function()
  user.open('web/opencode.json')
  expect(user.diagnostics, '5:37 claude-only-syntax')
end)

step("the editor's settings reach the server", function()
  local client = assert(vim.lsp.get_clients({ bufnr = 0 })[1])
  ---@param rules table
  local function configure(rules)
    client.settings = { ['skill-lsp'] = { rules = rules } }
    client:notify('workspace/didChangeConfiguration', { settings = client.settings })
  end
  configure({ ['claude-only-syntax'] = 'off' })
  expect(user.diagnostics, 'claude-only-syntax', 'absent')
  configure(vim.empty_dict())
  expect(user.diagnostics, 'claude-only-syntax')
end)

step('skill-lsp.toml counts as soon as it changes on disk', function()
  vim.fn.writefile({ 'rules.claude-only-syntax = "off"' }, 'skill-lsp.toml')
  expect(user.diagnostics, 'claude-only-syntax', 'absent')
  vim.fn.delete('skill-lsp.toml')
  expect(user.diagnostics, 'claude-only-syntax')
end)

step('skill-lsp.toml is checked, and counts before it is saved', function()
  user.open('skill-lsp.toml')
  press('irules.claude-only-syntax = "of"<Esc>')
  expect(user.diagnostics, '1:')
  press('if<Esc>')
  expect(user.diagnostics, '1:', 'absent')
  vim.cmd.buffer('opencode.json')
  expect(user.diagnostics, 'claude-only-syntax', 'absent')
end)

step('the picker marks what is shadowed, and opens a skill', function()
  user.open('.claude/commands/failures.md')
  local offered = user.will_choose('/triage')
  vim.cmd('SkillLsp project')
  expect(offered, '/standup (shadowed by .claude/skills/standup/SKILL.md)')
  expect(offered, 'Claude Code listing: ')
  expect(user.text, 'name: triage')
end)

step('renaming a skill moves its folder and updates references', function()
  press('2G9|')
  vim.lsp.buf.rename('diagnose')
  expect(vim.fn.bufname, '.claude/skills/diagnose/SKILL.md')
  vim.cmd('silent wall')
  assert(not vim.uv.fs_stat(TRIAGE))
  expect(user.text, 'name: diagnose')
  user.open('.claude/skills/standup/SKILL.md')
  expect(user.text, '`/diagnose`')
end)

step('a new skill, not yet saved, gets hints and a preview', function()
  user.open('.claude/skills/greet/SKILL.md')
  press('i---<CR>description: Greet someone<CR>argument-hint: <lt>person><CR>---<CR>Greet $0.<Esc>')
  expect(function()
    return vim.inspect(vim.lsp.inlay_hint.get({ bufnr = 0 }))
  end, 'person')
  expect(preview, '- greet: Greet someone')
end)

step('saving a new skill makes its folder', function()
  vim.cmd('silent write')
  assert(vim.uv.fs_stat('.claude/skills/greet/SKILL.md'))
end)

step('a server that is killed is reported, and `:edit` starts another', function()
  local pid = vim.iter(vim.api.nvim_get_proc_children(vim.fn.getpid())):find(function(child)
    return vim.api.nvim_get_proc(child).name == 'skill-lsp'
  end)
  vim.uv.kill(pid, 'sigkill')
  expect(notified, 'the server stopped')
  user.open('.claude/commands/standup.md')
  expect(user.diagnostics, 'shadowed-name')
end)

step('closing the preview leaves one window', function()
  press('<C-w>lq')
  assert(#vim.api.nvim_tabpage_list_wins(0) == 1)
end)

vim.cmd('qall!')
