-- For Neovim 0.11 or later. Copy this file into the `plugin` folder of your configuration.
vim.filetype.add({ extension = { strat = "strat" } })
vim.lsp.config("augur", { cmd = { "augur", "lsp" }, filetypes = { "strat" }, root_markers = { ".git" } })
vim.lsp.enable("augur")
vim.api.nvim_create_autocmd("FileType", {
  pattern = "strat",
  command = [[setlocal commentstring=//\ %s shiftwidth=2 expandtab]],
})
