-- Mends a typing mistake, renames an attribute and completes a name, through Neovim's own client.

---@param what string
---@param condition fun(): boolean
local function wait_until(what, condition)
  assert(vim.wait(20000, condition, 10), "gave up waiting until " .. what)
end

---@param method string
---@param params table
---@return table
local function ask(method, params)
  local _, answer = next(vim.lsp.buf_request_sync(0, method, params, 20000))
  return assert(answer.result, method)
end

vim.api.nvim_buf_set_lines(0, 5, 6, true, { 'values = { Features = ["+atomic"], Simd = 16 }' })
wait_until("there is a diagnostic", function()
  return #vim.diagnostic.get(0) == 1
end)
assert(vim.diagnostic.get(0)[1].message:find("did you mean `atomics`"))

vim.api.nvim_win_set_cursor(0, { 6, 27 })
assert(ask("textDocument/completion", vim.lsp.util.make_position_params())[2].label == "atomics")
local range = vim.lsp.util.make_range_params()
range.context = { diagnostics = {} }
vim.lsp.util.apply_workspace_edit(ask("textDocument/codeAction", range)[1].edit, "utf-16")
wait_until("it is mended", function()
  return #vim.diagnostic.get(0) == 0
end)

vim.api.nvim_win_set_cursor(0, { 6, 37 })
local position = vim.lsp.util.make_position_params()
assert(ask("textDocument/hover", position).contents.value:find("attribute `Simd`"))
assert(ask("textDocument/definition", position).uri:find("base.toml$"))
position.newName = "Width"
vim.lsp.util.apply_workspace_edit(ask("textDocument/rename", position), "utf-16")

-- Completion goes through `omnifunc`, and must replace all of a name that has a dash.
local typed = 'targets.big-core = {}\ntargets.new.inherits = "big-c'
vim.api.nvim_buf_set_lines(0, 0, 0, true, vim.split(typed, "\n"))
vim.api.nvim_win_set_cursor(0, { 2, 0 })
vim.api.nvim_input("A<C-x><C-o>")
local tries = 0
local function finish()
  tries = tries + 1
  if vim.api.nvim_get_current_line() == 'targets.new.inherits = "big-core' then
    vim.cmd("wqall")
  elseif tries == 400 then
    io.stderr:write("it completed to " .. vim.api.nvim_get_current_line())
    vim.cmd("cquit")
  end
  vim.defer_fn(finish, 50)
end
-- Keys are read only once this script has returned.
vim.defer_fn(finish, 50)
vim.g.is_typing = true
