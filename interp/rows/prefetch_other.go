//go:build !amd64 && !arm64

package rows

import "unsafe"

// Prefetch does nothing on this architecture.
func Prefetch(unsafe.Pointer) {}

// PrefetchRecord does nothing on this architecture.
func PrefetchRecord(unsafe.Pointer) {}

// PrefetchEach does nothing on this architecture.
func PrefetchEach(unsafe.Pointer, []int, int) {}
