--- Finding, building and calling the server.
local ui = require('skill_lsp.ui')

local M = {}

local this_file = vim.fs.abspath(debug.getinfo(1, 'S').source:sub(2))
local repository = vim.fs.normalize(this_file .. '/../../../../..')
local own_build = repository .. '/target/release/skill-lsp'

local START_TIMEOUT_MS = 30000

M.MISSING = 'the server is not installed. Run `:SkillLsp build`, or put `skill-lsp` on your PATH.'

--- The one that `:SkillLsp build` made, which matches this plugin, or else the one on the PATH.
---@return string?
function M.executable()
  return vim.iter({ own_build, 'skill-lsp' }):map(vim.fn.exepath):find(function(path)
    return path ~= ''
  end)
end

---@param dispatchers vim.lsp.rpc.Dispatchers
---@return vim.lsp.rpc.PublicClient
function M.start(dispatchers)
  local executable = M.executable() or error('skill-lsp: ' .. M.MISSING, 0)
  return vim.lsp.rpc.start({ executable, 'server' }, dispatchers)
end

---@param code integer
---@param signal integer
function M.on_exit(code, signal)
  if code ~= 0 or (signal ~= 0 and signal ~= vim.uv.constants.SIGTERM) then
    vim.schedule(function()
      ui.notify(
        'the server stopped. `:edit` starts it again; `:checkhealth skill_lsp` names its log.'
      )
    end)
  end
end

function M.build()
  if vim.fn.executable('cargo') == 0 then
    ui.notify('building the server needs `cargo`. Install Rust first.')
    return
  end
  ui.notify('building the server; this takes a few minutes.', vim.log.levels.INFO)
  local command = { 'cargo', 'build', '--release', '--locked', '--quiet', '--target-dir=target' }
  ---@param result vim.SystemCompleted
  local function finish(result)
    if result.code ~= 0 then
      ui.notify('the build failed:\n' .. result.stderr, vim.log.levels.ERROR)
      return
    end
    ui.notify('the server is built.', vim.log.levels.INFO)
    if vim.lsp.is_enabled('skill_lsp') then
      vim.lsp.enable('skill_lsp', false)
      vim.lsp.enable('skill_lsp')
    end
  end
  vim.system(command, { cwd = repository, text = true }, vim.schedule_wrap(finish))
end

---@param plugin string The folder of a plugin that was just updated.
function M.rebuild_if_built_in(plugin)
  if vim.fs.normalize(plugin) == repository and vim.fn.executable(own_build) == 1 then
    M.build()
  end
end

---@param buffer integer
---@return vim.lsp.Client?
function M.client(buffer)
  return vim.lsp.get_clients({ name = 'skill_lsp', bufnr = buffer })[1]
end

--- The client of the buffer's project, which is started if need be.
---@param buffer integer
---@return vim.lsp.Client?
function M.project_client(buffer)
  local config = vim.deepcopy(assert(vim.lsp.config.skill_lsp))
  config.root_dir = require('skill_lsp.files').root_of(buffer)
  local id = vim.lsp.start(config, { attach = false })
  local client = id and vim.lsp.get_client_by_id(id)
  if not client then
    return nil
  end
  vim.wait(START_TIMEOUT_MS, function()
    return client.initialized or client:is_stopped()
  end, 10)
  return client.initialized and client or nil
end

---@param value any
---@return any
local function without_nulls(value)
  if type(value) == 'table' then
    return vim.tbl_map(without_nulls, value)
  end
  if value ~= vim.NIL then
    return value
  end
end

--- Errors go to the user. JSON's `null` arrives as nil.
---@param client vim.lsp.Client
---@param method string
---@param params table
---@param buffer integer Its pending edits are sent first.
---@param on_result fun(result: any)
function M.request(client, method, params, buffer, on_result)
  client:request(method --[[@as any]], params, function(failure, result)
    if failure then
      ui.notify(ui.visible(failure.message), vim.log.levels.ERROR)
      return
    end
    on_result(without_nulls(result))
  end, buffer)
end

return M
