package ranks

import (
	"context"
	"os"

	"syncscope/gpu/result"
	"syncscope/gpu/trace"
	"syncscope/internal/recording"
)

// Input is a file or a folder that may hold a job. It lets a recording be decoded once, whatever is asked of it.
type Input struct {
	Path     string
	Recorded *recording.Recording // the file's content or a part of it, or nil if that has not been read
}

// Look reads as much of a path as tells whether it is a job. Any failure shows on opening it.
func Look(path string) Input { return Input{path, recording.OpenIfRanked(path)} }

// IsFolder reports whether each rank has a file of its own.
func (in Input) IsFolder() bool {
	info, err := os.Stat(in.Path)
	return err == nil && info.IsDir()
}

// IsJob reports whether it is a folder, or a recording of several ranks.
func (in Input) IsJob() bool {
	return in.IsFolder() || (in.Recorded != nil && in.Recorded.Ranks() != nil)
}

// OpenTrace is trace.Open, for an input that is no job.
func (in Input) OpenTrace(ctx context.Context, progress trace.Progress) (*result.Result, error) {
	return in.openRank(ctx, recording.AnyRank, progress)
}

func (in Input) openRank(ctx context.Context, number int, progress trace.Progress) (*result.Result, error) {
	if in.Recorded == nil {
		return trace.Open(ctx, in.Path, progress)
	}
	captured, err := in.Recorded.Capture(number)
	if err != nil {
		return nil, err
	}
	return trace.Analyse(ctx, in.Recorded.Title(), captured)
}
