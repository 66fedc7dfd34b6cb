package worker

import (
	"slices"
	"testing"
	"time"
)

func TestMedianIsOneRealRunWithTheWallsOfAll(t *testing.T) {
	walls := []time.Duration{50, 10, 40, 20, 30}
	var runs []*Measurement
	for _, wall := range walls {
		runs = append(runs, &Measurement{Calls: []time.Duration{0, wall}})
	}
	if got := Median(runs); got != runs[4] || !slices.Equal(got.Walls, walls) {
		t.Errorf("got %+v", got)
	}
}
