-- Job scripts in Neovim 0.11 or later. Copy this file to ~/.config/nvim/plugin/.
vim.filetype.add({ extension = { job = "jobscript", jobscript = "jobscript" } })
vim.lsp.config("jobscript", {
  cmd = { "jobscript", "lsp" },
  filetypes = { "jobscript" },
  init_options = { hints = false },
  on_attach = function(client, buffer)
    vim.bo[buffer].commentstring = "// %s"
    vim.lsp.completion.enable(true, client.id, buffer, { autotrigger = true })
  end,
})
vim.lsp.enable("jobscript")
