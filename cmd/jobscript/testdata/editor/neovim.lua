-- Misspells a column in the open script, then prints the diagnostic and the completions that Neovim has there.
vim.cmd.edit("orders.job")
assert(vim.wait(60000, function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end), "no server attached")
vim.cmd([[%s/row2\.price/row2.pirce/]])
assert(vim.wait(60000, function() return #vim.diagnostic.get(0) > 0 end), "no diagnostic")
local d = vim.diagnostic.get(0)[1]
io.write(vim.api.nvim_buf_get_text(0, d.lnum, d.col, d.end_lnum, d.end_col, {})[1], ": ", d.message, "\n")

vim.api.nvim_win_set_cursor(0, { d.lnum + 1, d.col })
local client = vim.lsp.get_clients({ bufnr = 0 })[1]
local reply = client:request_sync("textDocument/completion", vim.lsp.util.make_position_params(0, client.offset_encoding), 60000)
for _, item in ipairs(reply.result.items) do
  io.write(item.detail, " ", item.label, "\n")
end
