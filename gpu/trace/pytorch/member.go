package pytorch

import (
	"encoding/binary"
	"math/bits"
)

// member reads an object's next member, as more, key and scalar would, but
// unescapes the key and stops before an array or an object. Reading a trace
// spends most of its time here, so the usual case runs on local variables.
func (s *scanner) member(first bool) (key, value []byte, found bool) {
	if key, value, found = s.plainMember(first); found {
		return key, value, true
	} else if !s.more('}', first) {
		return nil, nil, false
	}
	key = plain(s.key())
	if c := s.peek(); c != '{' && c != '[' {
		value = s.scalar(0)
	}
	return key, value, true
}

// plainMember reads `, "key": value` with no escapes, or else leaves the cursor where it is.
func (s *scanner) plainMember(first bool) (key, value []byte, found bool) {
	window, at := s.window, s.at
	if !first {
		if at >= len(window) || window[at] != ',' {
			return nil, nil, false
		}
		at++
	}
	for at < len(window) && (window[at] == ' ' || window[at] == '\n') {
		at++
	}
	if at >= len(window) || window[at] != '"' || s.lenient {
		return nil, nil, false
	}
	end := plainEnd(window, at+1)
	if end+3 >= len(window) || window[end] != '"' || window[end+1] != ':' {
		return nil, nil, false
	}
	if key, at = window[at+1:end], end+2; window[at] == ' ' {
		at++
	}
	if window[at] == '"' {
		if end = plainEnd(window, at+1); end >= len(window) || window[end] != '"' {
			return nil, nil, false
		}
		s.at = end + 1
		return key, window[at+1 : end], true
	}
	for end = at; end < len(window) && literalBytes[window[end]]; {
		end++
	}
	if end == len(window) || (end == at && window[at] != '{' && window[at] != '[') {
		return nil, nil, false
	}
	if s.at = end; end == at {
		return key, nil, true
	}
	return key, window[at:end], true
}

// plainEnd finds the next quote or backslash, eight bytes at a time: most
// strings are too short to repay a call of IndexByte. Near the window's end it gives up.
func plainEnd(window []byte, at int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; at+8 <= len(window); at += 8 {
		word := binary.LittleEndian.Uint64(window[at:])
		quotes, backslashes := word^(ones*'"'), word^(ones*'\\')
		if zeros := ((quotes-ones)&^quotes | (backslashes-ones)&^backslashes) & highs; zeros != 0 {
			return at + bits.TrailingZeros64(zeros)/8
		}
	}
	return len(window)
}
