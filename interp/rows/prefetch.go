//go:build amd64 || arm64

package rows

import "unsafe"

// Prefetch starts loading the memory at p into the cache, without waiting for it.
//
//go:noescape
func Prefetch(p unsafe.Pointer)

// PrefetchRecord is Prefetch for the 32 bytes from p on, which need not all exist.
//
//go:noescape
func PrefetchRecord(p unsafe.Pointer)

// PrefetchEach is Prefetch for the start, middle and end of a record of that size at each offset. None needs to exist.
//
//go:noescape
func PrefetchEach(base unsafe.Pointer, offsets []int, size int)
