-- Opens a wrong sum.py, corrects it, and prints what Neovim is told on the way.

local function say(...)
  io.stdout:write(table.concat({ ... }, " "), "\n")
end

local function wait_for(what, condition)
  assert(vim.wait(60000, condition, 10), "still waiting for " .. what)
end

local function diagnostics()
  return vim.diagnostic.get(0)
end

local messages = {}
vim.lsp.handlers["window/showMessage"] = function(_, parameters)
  table.insert(messages, parameters.message)
  say("message:", parameters.message)
end

vim.cmd.edit("sum.py")
-- The failing test is published first, while the search goes on.
wait_for("the smallest input", function()
  local first = diagnostics()[1]
  return first ~= nil and first.message:find("Smallest") ~= nil
end)
for _, diagnostic in ipairs(diagnostics()) do
  say("diagnostic:", vim.diagnostic.severity[diagnostic.severity], diagnostic.source, diagnostic.code)
  say(diagnostic.message)
end

local earlier = #messages
vim.api.nvim_buf_set_lines(0, 1, 2, true, { "print(a + b)" })
vim.cmd.write()
say("saved")
wait_for("the pass to be announced", function()
  return #messages > earlier
end)
wait_for("the diagnostic to clear", function()
  return #diagnostics() == 0
end)
say("cleared")
