// Package room says how much data a workload's buffers can hold.
package room

// Sizes is the smallest allocation of each buffer that has one.
type Sizes map[string]int64

// Allocate notes an allocation.
func (s Sizes) Allocate(buffer string, bytes int64) {
	if least, seen := s[buffer]; !seen || bytes < least {
		s[buffer] = bytes
	}
}

// Of is the size of some buffers together. It is zero if one has no alloc, and so any size.
func (s Sizes) Of(buffers []string) (bytes int64) {
	for _, name := range buffers {
		if s[name] == 0 {
			return 0
		}
		bytes += s[name]
	}
	return bytes
}

// Lack is how many of so many bytes do not fit in the buffers.
func (s Sizes) Lack(buffers []string, bytes int64) int64 {
	if size := s.Of(buffers); size > 0 && size < bytes {
		return bytes - size
	}
	return 0
}
