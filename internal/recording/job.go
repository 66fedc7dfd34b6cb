package recording

import "os"

// OpenIfRanked returns nil unless a file is a recording in which processes gave several ranks.
// Their first records tell that, so no other file is decoded.
func OpenIfRanked(path string) *Recording {
	if !IsFile(path) || !namesRanks(path) {
		return nil
	}
	r, _ := Open(path)
	return r
}

func namesRanks(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	chunks := newChunkReader(file)
	_, err = chunks.readHeader()
	for ranks := map[uint64]bool{}; err == nil; {
		var d decoder
		var writer uint32
		writer, d.rest, err = chunks.next()
		if writer != launcher && d.next() && d.kind == processRecord && d.numbers[1] > 0 {
			ranks[d.numbers[1]] = true
		}
		if len(ranks) > 1 {
			return true
		}
	}
	return false
}
