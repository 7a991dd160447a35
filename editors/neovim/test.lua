-- Neovim opens a file, gets an error, applies its fix and completes a name. With `augur` on the PATH:
--   nvim --clean --headless -l editors/neovim/test.lua
dofile(vim.fs.joinpath(vim.fs.dirname(arg[0]), "augur.lua"))

local function wait_for(what, condition)
  assert(vim.wait(30000, condition, 10), "waited in vain for " .. what)
end

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

local path = vim.fn.tempname() .. ".strat"
vim.fn.writefile({ "IMPORT snake\r", "COMPONENT board {\r", "  /* 🐍 */ formula: cont\r", "}\r" }, path)
vim.cmd.edit(path)
wait_for("the error", function() return #errors() == 1 end)
assert(errors()[1].code == "unknown-name", errors()[1].message)

vim.diagnostic.jump({ count = 1 })
vim.lsp.buf.code_action({ apply = true })
wait_for("the fix", function() return #errors() == 0 end)
assert(vim.fn.getline(3) == "  /* 🐍 */ formula: count", vim.fn.getline(3))

-- Neovim's own completion, by its keys. A timer accepts the entry once the answer is in.
local timer = assert(vim.uv.new_timer())
local deadline = vim.uv.now() + 30000
timer:start(10, 10, vim.schedule_wrap(function()
  if vim.fn.getline(3):find("tile_sum") or vim.uv.now() > deadline then
    timer:stop()
    vim.api.nvim_input("<Esc>")
  end
end))
vim.api.nvim_feedkeys(vim.keycode("A + tile_s<C-x><C-o>"), "tx!", false)
assert(vim.fn.getline(3) == "  /* 🐍 */ formula: count + tile_sum", vim.fn.getline(3))
print("ok\n")
