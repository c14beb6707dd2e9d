# Provides Neovim, for the test of the language server in a real editor. Sourced by scripts/test.sh.

[ -x "$CACHE/neovim/bin/nvim" ] || micromamba create -q -y -p "$CACHE/neovim" -c conda-forge nvim

export JOBSCRIPT_TEST_NVIM=$CACHE/neovim/bin/nvim
