--- The gestures of a user, and a small test runner.
local M = {}

--- Only a failing test waits this long, so it can allow for a loaded machine.
local PATIENCE = tonumber(vim.env.PATIENCE) or 120000

--- After a failure, the other steps would only time out.
---@param name string
---@param body fun()
function M.step(name, body)
  local passed, failure = pcall(body)
  io.write(passed and 'ok      ' or 'FAILED  ', name, '\n')
  if not passed then
    io.write(tostring(failure), '\n')
    vim.cmd.cquit()
  end
end

--- Waits until `observe` gives a text that has `wanted` in it, or with `absent`, one that has not.
---@param observe fun(): string
---@param wanted string
---@param absent? 'absent'
function M.expect(observe, wanted, absent)
  local seen = ''
  local arrived = vim.wait(PATIENCE, function()
    seen = observe()
    return (seen:find(wanted, 1, true) == nil) == (absent ~= nil)
  end, 50)
  if not arrived then
    error(('wanted %q %s in:\n%s'):format(wanted, absent or 'present', seen), 2)
  end
end

---@param keys string
function M.press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), 'mtx', false)
end

---@param path string
function M.open(path)
  vim.cmd.edit(vim.fn.fnameescape(path))
  M.expect(function()
    return tostring(#vim.lsp.get_clients({ bufnr = 0, name = 'skill_lsp' }))
  end, '1')
end

---@param buffer? integer
---@return string
function M.text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true), '\n')
end

---@return string
function M.diagnostics()
  local found = vim.diagnostic.get(0)
  return table.concat(
    vim.tbl_map(function(diagnostic)
      return ('%d:%d %s'):format(diagnostic.lnum + 1, diagnostic.col + 1, diagnostic.code)
    end, found),
    '\n'
  )
end

--- The highlighted pieces of a buffer, as `Group(text)`.
---@param buffer? integer
---@return string
function M.marks(buffer)
  buffer = buffer or 0
  local found = {}
  for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(buffer, -1, 0, -1, { details = true })) do
    local row, column, details = mark[2], mark[3], assert(mark[4])
    if details.hl_group and details.end_row then
      local lines =
        vim.api.nvim_buf_get_text(buffer, row, column, details.end_row, details.end_col, {})
      table.insert(found, ('%s(%s)'):format(details.hl_group, table.concat(lines, '\n')))
    end
  end
  return table.concat(found, '\n')
end

--- Makes the next `vim.ui.select` choose the first item that has `wanted` in it.
---@param wanted string
---@return fun(): string offered The prompt and the items, once they have been shown.
function M.will_choose(wanted)
  local offered = {}
  ---@diagnostic disable-next-line: duplicate-set-field
  vim.ui.select = function(items, options, on_choice)
    local labels = vim.tbl_map(options.format_item, items)
    offered = { options.prompt, unpack(labels) }
    for index, label in ipairs(labels) do
      if label:find(wanted, 1, true) then
        return on_choice(items[index], index)
      end
    end
  end
  return function()
    return table.concat(offered, '\n')
  end
end

--- Gives this answer to every question from now on.
---@param answer integer
---@return fun(): string asked
function M.will_answer(answer)
  local asked = ''
  ---@diagnostic disable-next-line: duplicate-set-field
  vim.fn.confirm = function(question)
    asked = asked .. question
    return answer
  end
  return function()
    return asked
  end
end

---@return fun(): string notified
function M.notifications()
  local notified = ''
  ---@diagnostic disable-next-line: duplicate-set-field
  vim.notify = function(message)
    notified = notified .. message .. '\n'
  end
  return function()
    return notified
  end
end

return M
