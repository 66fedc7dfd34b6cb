package deck

import "strings"

// changedLines lists the lines of after that are new or have moved: those outside
// its longest common subsequence with before. Comments and spacing do not count.
func changedLines(before, after []string) (changed []int) {
	old, now := statements(before), statements(after)
	common := make([][]int16, len(old)+1) // of old[i:] and now[j:]
	for i := len(old); i >= 0; i-- {
		common[i] = make([]int16, len(now)+1)
		for j := len(now) - 1; j >= 0 && i < len(old); j-- {
			if common[i][j] = max(common[i+1][j], common[i][j+1]); old[i].text == now[j].text {
				common[i][j] = common[i+1][j+1] + 1
			}
		}
	}
	for i, j := 0, 0; j < len(now); {
		switch {
		case i < len(old) && old[i].text == now[j].text:
			i, j = i+1, j+1
		case i < len(old) && common[i+1][j] > common[i][j+1]:
			i++
		default:
			changed, j = append(changed, now[j].line), j+1
		}
	}
	return changed
}

type statement struct {
	line int
	text string
}

func statements(lines []string) (found []statement) {
	for i, line := range lines {
		line, _, _ = strings.Cut(line, "#")
		line, _, _ = strings.Cut(line, "//")
		if line = strings.TrimSpace(line); line != "" {
			found = append(found, statement{i, line})
		}
	}
	return found
}
