//go:build !linux

package spill

// Only Linux can grow a mapping, so elsewhere arrays stay on Go's heap.
const canMap = false

func growMapping([]byte, int) []byte { panic("spill: no mappings on this system") }

func populate([]byte) {}

func unmap([]byte) {}
