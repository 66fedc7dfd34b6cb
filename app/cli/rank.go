package cli

import (
	"errors"
	"fmt"
	"slices"

	"syncscope/gpu/result"
	"syncscope/gpu/units"
	"syncscope/internal/ranks"
)

var errNoRanks = errors.New("--rank is for a folder with a trace for each rank, or a recording of several")

// byFlag is why a rank was taken, where the user said which.
const byFlag = "--rank chose it"

// openJob also opens one rank in full: the chosen one, or with nil the one that tells most.
func openJob(s *session, in ranks.Input, options ranks.Options, chosen *int) (*jobView, error) {
	options.Progress = s.opening
	job, err := in.OpenJob(s.ctx, options)
	if err != nil {
		return nil, inFile(in.Path, err)
	}
	v := &jobView{Job: job}
	v.rank, v.why = job.Telling()
	if chosen != nil {
		v.why = byFlag
		if v.rank, err = job.Find(*chosen); err != nil {
			return nil, fmt.Errorf("--rank: %w", err)
		}
	}
	v.result, err = untilCancelled(s.ctx, func() (*result.Result, error) { return v.rank.Open(s.ctx, s.opening) })
	return v, inFile(v.rank.Path, err)
}

// takesRank reports whether an input stands for one rank of a job.
// A folder needs to be told which, as it has a file for each.
func takesRank(in ranks.Input, chosen *int) bool {
	return (chosen != nil || !in.IsFolder()) && in.IsJob()
}

// loadRank is loadResult for a command that takes --rank. Of a job, the result says which rank it is.
func loadRank(s *session, in ranks.Input, chosen *int) (*result.Result, error) {
	if !takesRank(in, chosen) {
		if chosen != nil {
			return nil, errNoRanks
		}
		return loadResult(s, in)
	}
	v, err := openJob(s, in, ranks.Options{}, chosen)
	if err != nil {
		return nil, err
	}
	return v.alone(), nil
}

// alone is the rank's result, for a page that shows nothing else of the job.
func (v jobView) alone() *result.Result {
	r := *v.result
	note := fmt.Sprintf("Of %s, this is rank %d alone: %s.", units.Plural(len(v.Ranks), "rank"), v.rank.Number, v.why)
	if v.why != byFlag {
		note += " --rank N picks another."
	}
	r.Warnings = append(slices.Clone(r.Warnings), note)
	return &r
}
