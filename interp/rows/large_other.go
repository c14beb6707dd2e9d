//go:build !linux

package rows

func adviseHugePages([]byte) {}
