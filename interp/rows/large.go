package rows

import "unsafe"

// hugePage is the size from which the kernel can back memory with one page.
const hugePage = 2 << 20

// Large is make([]T, n) on huge pages where the system has them. Random access to a big table is otherwise bound by
// misses in the TLB, and filling it by page faults. T must hold no pointers.
func Large[T any](n int) []T {
	size := n * int(unsafe.Sizeof(*new(T)))
	if size < hugePage {
		return make([]T, n)
	}
	memory := make([]byte, size+hugePage)
	memory = memory[-uintptr(unsafe.Pointer(&memory[0]))%hugePage:][:size]
	adviseHugePages(memory)
	return unsafe.Slice((*T)(unsafe.Pointer(&memory[0])), n)
}
