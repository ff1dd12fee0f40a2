local M = {}

--- Code points with which text could hide a part of itself: controls, zero-width and bidi marks.
local INVISIBLE = [=[[\x01-\x08\x0b-\x1f\x7f-\x9f\u200b-\u200f\u2028-\u202e\u2060-\u2069\ufeff]]=]

---@param message string
---@param level? integer One of `vim.log.levels`; a warning by default.
function M.notify(message, level)
  vim.notify('skill-lsp: ' .. message, level or vim.log.levels.WARN)
end

---@param text string
---@return string
function M.visible(text)
  local spelled = [[\=printf('<U+%04X>', char2nr(submatch(0)))]]
  return vim.fn.substitute((text:gsub('%z', '<U+0000>')), INVISIBLE, spelled, 'g')
end

return M
