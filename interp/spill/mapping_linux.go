package spill

import (
	"fmt"

	"golang.org/x/sys/unix"

	"github.com/jobscript/jobscript/interp/java/lang"
)

const canMap = true

// growMapping returns a mapping of at least that size which starts with the bytes of old.
func growMapping(old []byte, size int) (mapping []byte) {
	huge := size >= hugePage
	if huge {
		size = (size + hugePage - 1) &^ (hugePage - 1)
	}
	var err error
	if old == nil {
		mapping, err = unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_NORESERVE)
	} else {
		mapping, err = unix.Mremap(old, size, unix.MREMAP_MAYMOVE)
	}
	if err != nil {
		panic(lang.Halt{Err: fmt.Errorf("cannot get %d MiB of memory: %w; give a smaller --memory", size>>20, err)})
	}
	if huge {
		_ = unix.Madvise(mapping, unix.MADV_HUGEPAGE) // only a hint
	}
	return mapping
}

func populate(pages []byte) { _ = unix.Madvise(pages, unix.MADV_POPULATE_WRITE) } // only a hint

func unmap(mapping []byte) { _ = unix.Munmap(mapping) } // it fails only for what is no mapping
