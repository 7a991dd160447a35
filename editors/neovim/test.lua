-- Neovim opens a file, gets an error, applies its fix and completes a name, all by its own keys.
-- With `augur` on the PATH: nvim --clean -l editors/neovim/test.lua

-- A second Neovim is typed into, since this one cannot take keys while it runs a script.
local setup = vim.fs.joinpath(vim.fs.dirname(arg[0]), "augur.lua")
local editor = vim.fn.jobstart({ vim.v.progpath, "--clean", "-n", "--embed", "--headless", "-u", setup }, { rpc = true })

local function press(keys)
  vim.rpcrequest(editor, "nvim_input", keys)
end

local function wait_for(expression, expected)
  local found
  local function is_met()
    -- A question for the user would hold up the answer.
    if vim.rpcrequest(editor, "nvim_get_mode").blocking then
      press("<CR>")
      return false
    end
    found = vim.rpcrequest(editor, "nvim_exec_lua", "return " .. expression, {})
    return found == expected
  end
  assert(vim.wait(30000, is_met, 20), ("%s is %s, not %s"):format(expression, found, expected))
end

local path = vim.fn.tempname() .. ".strat"
vim.fn.writefile({ "IMPORT snake\r", "COMPONENT board {\r", "  /* 🐍 */ formula: cont\r", "}\r" }, path)
press(":edit " .. vim.fn.fnameescape(path) .. "<CR>")
local first_error = "(vim.diagnostic.get(0, { severity = 'ERROR' })[1] or { code = 'none' }).code"
wait_for(first_error, "unknown-name")

press("]d:lua vim.lsp.buf.code_action({ apply = true })<CR>")
wait_for("vim.fn.getline(3)", "  /* 🐍 */ formula: count")
wait_for(first_error, "none")

press("A + tile_s<C-x><C-o>")
wait_for("vim.fn.getline(3)", "  /* 🐍 */ formula: count + tile_sum")

vim.fn.jobstop(editor)
print("Neovim showed the error, applied its fix and completed a name.\n")
