--- A picker of every skill and command, by harness and scope.
local server = require('skill_lsp.server')
local ui = require('skill_lsp.ui')

local M = {}

---@param entry skill_lsp.Entry
---@return string?
local function status(entry)
  if entry.shadowed_by then
    return 'shadowed by ' .. vim.fn.fnamemodify(entry.shadowed_by, ':~:.')
  elseif entry.over_budget then
    return "over the listing's budget"
  elseif not entry.user_invocable then
    return entry.model_invocable and 'model only' or 'not offered'
  elseif not entry.model_invocable then
    return 'user only'
  end
end

---@param project skill_lsp.Project
---@param entry skill_lsp.Entry
---@return string
local function label(project, entry)
  local note = status(entry)
  local text = ('%-12s %-9s %-8s %s'):format(
    project.title,
    entry.scope,
    entry.kind,
    entry.invocation
  )
  return ui.visible(note and ('%s (%s)'):format(text, note) or text)
end

---@param item { entry: skill_lsp.Entry }?
local function jump(item)
  if item then
    local position = { line = item.entry.line, character = 0 }
    local location = { uri = item.entry.uri, range = { start = position, ['end'] = position } }
    vim.lsp.util.show_document(location, 'utf-8', { focus = true })
  end
end

---@param result { projects: skill_lsp.Project[] }
local function offer(result)
  local items, prompt = {}, 'Skills and commands'
  for _, project in ipairs(result.projects) do
    if project.failure then
      ui.notify(('%s loads nothing: %s'):format(project.title, ui.visible(project.failure)))
    end
    local budget = project.budget
    if budget and #project.entries > 0 then
      prompt = ('%s · %s listing: %d of %d characters'):format(
        prompt,
        project.title,
        budget.used,
        budget.limit
      )
    end
    for _, entry in ipairs(project.entries) do
      table.insert(items, { entry = entry, label = label(project, entry) })
    end
  end
  if #items == 0 then
    ui.notify('no skill or command loads from here.')
    return
  end
  vim.ui.select(items, {
    prompt = prompt,
    format_item = function(item)
      return item.label
    end,
  }, jump)
end

function M.pick()
  local buffer = vim.api.nvim_get_current_buf()
  local attached = server.client(buffer)
  local client = attached or server.project_client(buffer)
  if not client then
    ui.notify('the server did not start. See `:checkhealth skill_lsp`.')
    return
  end
  local params = attached and { textDocument = vim.lsp.util.make_text_document_params(buffer) }
  server.request(client, 'skill-lsp/project', params or vim.empty_dict(), buffer, offer)
end

return M
