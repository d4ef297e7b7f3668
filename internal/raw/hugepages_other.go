//go:build !linux

package raw

func adviseHugePages([]byte) {}
