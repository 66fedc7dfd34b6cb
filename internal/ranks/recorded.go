package ranks

import (
	"cmp"
	"context"
	"runtime"

	"github.com/sourcegraph/conc/iter"

	"syncscope/gpu/timeline"
)

// readRecording returns a summary for each rank that used a GPU.
func readRecording(ctx context.Context, in Input, options Options) ([]*summary, error) {
	const callsAtOnce = 2_000_000 // more would crowd the memory
	numbers := in.Recorded.Ranks()
	meter := &meter{report: options.Progress, stage: "Reading the ranks", total: float64(len(numbers))}
	fit := callsAtOnce * len(numbers) / max(in.Recorded.Calls(), 1)
	readers := iter.Iterator[int]{MaxGoroutines: max(1, min(runtime.GOMAXPROCS(0), fit))}
	read, failures := make([]*summary, len(numbers)), make([]error, len(numbers))
	readers.ForEachIdx(numbers, func(i int, number *int) {
		read[i], failures[i] = readRank(ctx, in, *number, options)
		meter.follow(1)("", 1)
	})
	return read, cmp.Or(failures...)
}

func readRank(ctx context.Context, in Input, number int, options Options) (*summary, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	captured, err := in.Recorded.Capture(number)
	if err != nil {
		return nil, err
	}
	t, _, err := captured.Timeline(ctx)
	if err != nil {
		return nil, err
	}
	s, err := summarizeRange(in.Path, t, options)
	if err != nil {
		return nil, err
	}
	s.recorded = in.Recorded
	s.stacks = timeline.Facts{Frames: t.Facts.Frames, Stacks: t.Facts.Stacks}
	return s, nil
}
