package capture

const pageSize = 64

// correlationIndex maps correlations to rows. They are counters and are looked
// up nearly in order, so pages of neighbours stay in the cache where a plain map would not.
type correlationIndex map[Correlation]*[pageSize]int32

// keepFirst ignores a correlation that it already has, and zero.
func (x correlationIndex) keepFirst(key Correlation, row int32) {
	page := x[key/pageSize]
	if page == nil {
		page = new([pageSize]int32)
		x[key/pageSize] = page
	}
	if key != 0 && page[key%pageSize] == 0 {
		page[key%pageSize] = row + 1
	}
}

func (x correlationIndex) find(key Correlation) (row int32, found bool) {
	if page := x[key/pageSize]; page != nil {
		return page[key%pageSize] - 1, page[key%pageSize] != 0
	}
	return none, false
}
