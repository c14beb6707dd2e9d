//go:build !unix

package outfile

import (
	"io/fs"
	"os"
)

// On Windows a file that is open cannot be removed, which serves as the lock.
func lock(*os.File) bool { return true }

func removeIfAbandoned(path string) { _ = os.Remove(path) }

func copyOwner(*os.File, fs.FileInfo) {}
