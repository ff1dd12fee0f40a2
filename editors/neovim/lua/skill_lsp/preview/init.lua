--- The preview split. It follows the user from one skill to the next.
local draw = require('skill_lsp.preview.draw')
local server = require('skill_lsp.server')
local ui = require('skill_lsp.ui')

local M = {}

local KEYS = { a = 'arguments', s = 'harness', r = 'run' }
local KEY_HELP = ' a arguments  s switch harness  r run shell  q close'
local NOT_A_SKILL = 'this buffer is not a skill or a command, or the server is not running.'

---@class skill_lsp.Split
---@field buffer integer
---@field source integer The buffer that is previewed.
---@field harness? string
---@field shown? skill_lsp.Preview While the server repeats it, the split keeps any shell output.

---@type skill_lsp.Split?
local split

local function ignore() end

---@return integer
local function current_source()
  local buffer = vim.api.nvim_get_current_buf()
  return split and buffer == split.buffer and split.source or buffer
end

---@param source integer
---@param client vim.lsp.Client
---@return table
local function params_for(source, client)
  -- The position picks one of the commands in an opencode.json.
  local window = vim.fn.bufwinid(source)
  local params = window == -1 and { textDocument = vim.lsp.util.make_text_document_params(source) }
    or vim.lsp.util.make_position_params(window, client.offset_encoding)
  local harness = split and split.source == source and split.harness or nil
  return vim.tbl_extend('error', params, { harness = harness })
end

---@param source integer
---@param on_preview fun(preview: skill_lsp.Preview, client: vim.lsp.Client)
---@param otherwise? fun()
local function fetch(source, on_preview, otherwise)
  otherwise = otherwise or function()
    ui.notify(NOT_A_SKILL)
  end
  local client = server.client(source)
  if not client then
    otherwise()
    return
  end
  server.request(client, 'skill-lsp/preview', params_for(source, client), source, function(preview)
    if preview then
      on_preview(preview, client)
    else
      otherwise()
    end
  end)
end

---@param source integer
---@param preview skill_lsp.Preview
local function show(source, preview)
  if not split then
    return
  end
  if split.source ~= source then
    split.source, split.harness = source, nil
  end
  if not vim.deep_equal(preview, split.shown) then
    split.shown = preview
    draw.preview(split.buffer, preview)
  end
end

---@param source integer
local function follow(source)
  fetch(source, function(preview)
    show(source, preview)
  end, ignore)
end

---@param source integer
---@return skill_lsp.Split
local function create_split(source)
  local buffer = vim.api.nvim_create_buf(false, true)
  local window = vim.api.nvim_open_win(buffer, false, { split = 'right' })
  vim.api.nvim_buf_set_name(buffer, 'skill-lsp://preview')
  vim.bo[buffer].bufhidden = 'wipe'
  vim.bo[buffer].undolevels = -1
  local options = vim.wo[window][0]
  options.number, options.relativenumber, options.signcolumn = false, false, 'no'
  options.wrap, options.linebreak, options.spell, options.winbar = true, true, false, KEY_HELP
  for key, subcommand in pairs(KEYS) do
    vim.keymap.set('n', key, '<Cmd>SkillLsp ' .. subcommand .. '<CR>', { buffer = buffer })
  end
  vim.keymap.set('n', 'q', '<Cmd>bwipeout<CR>', { buffer = buffer, nowait = true })
  vim.bo[buffer].filetype = 'skill-lsp-preview'

  local group = vim.api.nvim_create_augroup('skill_lsp.preview', {})
  -- Unlike TextChanged, this also tells of edits to a buffer that is not the current one.
  vim.api.nvim_create_autocmd('LspNotify', { group = group, callback = M.refresh })
  vim.api.nvim_create_autocmd({ 'BufEnter', 'CursorMoved', 'LspAttach' }, {
    group = group,
    callback = function(event)
      follow(event.buf)
    end,
  })
  vim.api.nvim_create_autocmd('BufWipeout', {
    group = group,
    buffer = buffer,
    callback = function()
      split = nil
      vim.api.nvim_del_augroup_by_id(group)
    end,
  })
  return { buffer = buffer, source = source }
end

--- Like `fetch`, once the split shows the preview.
---@param source integer
---@param after? fun(open: skill_lsp.Split, preview: skill_lsp.Preview, client: vim.lsp.Client)
local function open_then(source, after)
  fetch(source, function(preview, client)
    if split and vim.fn.bufwinid(split.buffer) == -1 then
      vim.api.nvim_buf_delete(split.buffer, {}) -- It is in another tab page.
    end
    split = split or create_split(source)
    show(source, preview)
    if after then
      after(split, preview, client)
    end
  end)
end

---@param source? integer
function M.open(source)
  open_then(source or current_source())
end

function M.refresh()
  local source = split and split.source
  if source and vim.api.nvim_buf_is_loaded(source) then
    fetch(source, function(preview)
      -- The user may have moved on to another skill meanwhile.
      if split and split.source == source then
        show(source, preview)
      end
    end, ignore)
  end
end

---@param text? string Asked for if omitted.
function M.set_arguments(text)
  local source = current_source()
  fetch(source, function(preview, client)
    ---@param chosen string?
    local function set(chosen)
      if chosen then
        local arguments = { vim.uri_from_bufnr(source), chosen }
        local params = { command = 'skill-lsp.setArguments', arguments = arguments }
        server.request(client, 'workspace/executeCommand', params, source, M.refresh)
      end
    end
    if text then
      set(text)
      return
    end
    vim.ui.input({ prompt = preview.invocation .. ' ', default = preview.arguments }, set)
  end)
end

---@param id? string Asked for if omitted.
function M.set_harness(id)
  open_then(current_source(), function(open, preview)
    ---@param harness skill_lsp.Harness?
    local function set(harness)
      if harness then
        open.harness = harness.id
        M.refresh()
      end
    end
    local named = vim.iter(preview.harnesses):find(function(harness)
      return harness.id == id
    end)
    if named then
      set(named)
      return
    end
    vim.ui.select(preview.harnesses, {
      prompt = 'Preview in',
      format_item = function(harness)
        return harness.title
      end,
    }, set)
  end)
end

function M.run_shell()
  local source = current_source()
  open_then(source, function(open, preview, client)
    local params = params_for(source, client)
    params.commands = require('skill_lsp.preview.approve')(preview, client, source)
    if params.commands then
      server.request(client, 'skill-lsp/runShell', params, source, function(result)
        if result and split == open and vim.deep_equal(open.shown, preview) then
          draw.preview(open.buffer, result)
        end
      end)
    end
  end)
end

return M
