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
