//go:build unix

package outfile

import (
	"io/fs"
	"os"
	"syscall"
	"time"
)

// lock marks a file as being written until it is closed or the process dies.
func lock(file *os.File) bool {
	return syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil
}

// settle covers the moments in which a live writer holds no lock: just after creating, and just before renaming.
const settle = 20 * time.Millisecond

func removeIfAbandoned(path string) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return
	}
	defer file.Close()
	time.Sleep(settle)
	held, _ := file.Stat()
	if named, err := os.Lstat(path); err == nil && os.SameFile(held, named) && lock(file) {
		_ = os.Remove(path) // if it stays, the next name is tried
	}
}

func copyOwner(file *os.File, previous fs.FileInfo) {
	if stat, ok := previous.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(stat.Uid), int(stat.Gid)) // only root may give a file away
	}
}
