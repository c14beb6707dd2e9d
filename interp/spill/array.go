package spill

import (
	"sync"
	"unsafe"
)

// mappedFrom is the size from which an array leaves Go's heap.
const mappedFrom = 256 << 10

const (
	hugePage = 2 << 20
	// preparedFrom is the size from which an array has its next pages made ready beforehand.
	preparedFrom = 8 * hugePage
)

// Array is a growing slice that counts against the budget. T must hold no pointer: a large array lies outside Go's
// heap, so that it grows without a copy and its memory returns to the system the moment it is freed.
type Array[T any] struct {
	// Items, and every view into it, is valid only until the array grows or is freed.
	Items []T

	space   *Space
	mapping []byte
	charged int64
	// prepared is how much of the mapping has been made ready, or is about to be.
	prepared  int
	preparing *sync.WaitGroup
}

// NewArray returns an empty array, which is freed when the space is closed.
func NewArray[T any](s *Space) *Array[T] {
	a := &Array[T]{space: s}
	s.own(a.Free)
	return a
}

// Extend adds n items and returns them. They are zero unless Items was shortened before.
func (a *Array[T]) Extend(n int) []T {
	from := len(a.Items)
	if from+n > cap(a.Items) {
		a.reserve(from + n)
	}
	a.Items = a.Items[:from+n]
	return a.Items[from:]
}

// Append adds items, which must not be a view into the array.
func (a *Array[T]) Append(items ...T) { copy(a.Extend(len(items)), items) }

func (a *Array[T]) reserve(n int) {
	var zero T
	size := int(unsafe.Sizeof(zero))
	if n*size < mappedFrom || !canMap {
		n = max(n, cap(a.Items)*3/2)
		a.Items = append(make([]T, 0, n), a.Items...)
	} else {
		// Pages cost nothing until they are touched, so the mapping runs well ahead of what is charged.
		n = max(n, cap(a.Items)+mappedFrom/size)
		a.remap(n, size)
	}
	a.space.Charge(int64(n*size) - a.charged)
	a.charged = int64(n * size)
}

func (a *Array[T]) remap(n, size int) {
	onHeap := a.mapping == nil
	if n*size > len(a.mapping) {
		a.awaitPages()
		a.mapping = growMapping(a.mapping, max(n*size, 2*len(a.mapping)))
	}
	if next := (n*size + hugePage - 1) &^ (hugePage - 1); next >= max(a.prepared, preparedFrom) && next+hugePage <= len(a.mapping) {
		a.preparePages(next)
	}
	items := unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(a.mapping))), n)[:len(a.Items)]
	if onHeap {
		copy(items, a.Items)
	}
	a.Items = items
}

// preparePages has another thread take the faults for the page at an offset. Clearing it takes as long as several
// chunks do, and an array is filled by one thread at a time, which all others would soon be waiting for.
func (a *Array[T]) preparePages(offset int) {
	if a.preparing == nil {
		a.preparing = &sync.WaitGroup{}
	}
	pages := a.mapping[offset : offset+hugePage]
	a.prepared = offset + hugePage
	a.preparing.Go(func() { populate(pages) })
}

func (a *Array[T]) awaitPages() {
	if a.preparing != nil {
		a.preparing.Wait()
	}
}

// Free empties the array and gives its memory back.
func (a *Array[T]) Free() {
	if a.awaitPages(); a.mapping != nil {
		unmap(a.mapping)
	}
	a.space.Charge(-a.charged)
	a.Items, a.mapping, a.charged, a.prepared = nil, nil, 0, 0
}
