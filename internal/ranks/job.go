// Package ranks opens a folder of traces, one for each rank, as one distributed job.
//
// A collective's kernel runs from when its rank arrives until all are done. So one
// file cannot tell a slow network from a late neighbour, and several files can: the
// rank whose kernel is the shortest came last. The stages are:
//
//   - read.go reads the files side by side, and keeps a small summary of each (summary.go);
//   - roster.go decides which rank each file is, and which files do not belong;
//   - align.go and match.go find the same collective in each file;
//   - late.go decides whether a rank or a group (group.go) is late, by more than chance (chance.go);
//   - cost.go and exposed.go measure what that costs, and cause.go finds what it was doing;
//   - words.go and blame.go say so.
//
// The files' clocks are never compared, since machines disagree by more than a collective
// lasts. Counting collectives from the start of a step is not enough either: where events
// were dropped, it pairs the wrong ones, even if the counts agree.
package ranks

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"syncscope/gpu/analysis"
	"syncscope/gpu/result"
	"syncscope/gpu/timeline"
	"syncscope/gpu/trace"
	"syncscope/internal/recipe"
	"syncscope/internal/recording"
)

// Job is what the ranks of a folder show together. It does not change once it is open.
type Job struct {
	Title  string
	Source timeline.Source // of the first rank
	Size   int             // how many ranks the job had, or zero where the files do not say
	Ranks  []Rank          // by number; at least one
	Late   int             // the number of the late rank, or of the latest of several, or NoRank

	Headline string
	Detail   string
	Findings []analysis.Finding
	Recipe   *recipe.Recipe // for the late rank, or nil
	Warnings []timeline.Warning

	ByOrder bool // the ranks' numbers are only the order of their files' names
	fewest  int  // ranks that the job can have had
}

// NoRank is the number of no rank.
const NoRank = -1

// Rank is one row of a job. Its times are for the chosen range.
type Rank struct {
	Number int
	Path   string
	Source timeline.Source
	Range  string
	Wall   time.Duration
	Late   bool // alone, or as one of a group

	Steps  int
	Median time.Duration // of a step
	P95    time.Duration

	Communication time.Duration // the sum of its collectives
	Exposed       time.Duration // in which a collective ran and no other kernel did
	Kernels       time.Duration // in which another kernel ran

	Collectives int
	Matched     int           // those that were found in another rank's file too
	CameLast    int           // those that it came last to, by a clear margin
	Waited      time.Duration // what that cost each other rank in exposed communication, on average

	recorded *recording.Recording // that holds the other ranks too, or nil if it has a file of its own
}

// File is the name of the rank's file.
func (r Rank) File() string { return filepath.Base(r.Path) }

// Options say how to open a job.
type Options struct {
	// Range chooses the part of each rank to account for. Nil means a trace's default.
	Range func(*timeline.Timeline) (timeline.Range, error)
	// Progress may be nil. It is called from several goroutines, one at a time.
	Progress trace.Progress
}

// The kinds of warning about a job.
const (
	FileLeftOut  timeline.WarningID = "file-left-out"
	RanksMissing timeline.WarningID = "ranks-missing"
	RanksByName  timeline.WarningID = "ranks-by-name"
	StepsDiffer  timeline.WarningID = "steps-differ"
	NotMatched   timeline.WarningID = "not-matched"
)

// OpenJob reads a recording's ranks, or the traces in a folder, but not its hidden files or its sub-folders.
// A file that it cannot use becomes a warning, unless no file is left.
func (in Input) OpenJob(ctx context.Context, options Options) (*Job, error) {
	var (
		read    []*summary
		leftOut []refusal
		err     error
	)
	name := title(in.Path)
	if in.Recorded != nil && in.IsJob() {
		name = in.Recorded.Title()
		read, err = readRecording(ctx, in, options)
	} else {
		read, leftOut, err = readFolder(ctx, in.Path, options)
	}
	if err != nil {
		return nil, err
	}
	members := enrol(read, leftOut)
	j := &Job{Title: name, Source: members.ranks[0].Source, Size: members.size, Late: NoRank}
	j.ByOrder = members.inOrder
	j.fewest = members.fewest()
	j.Warnings = members.warnings()

	matched := match(members.ranks)
	j.Warnings = append(j.Warnings, matched.warnings()...)
	waits := tallyWaits(matched)
	for _, s := range members.ranks {
		j.Ranks = append(j.Ranks, s.Rank)
	}
	j.conclude(waits)
	return j, ctx.Err()
}

func title(folder string) string {
	if whole, err := filepath.Abs(folder); err == nil {
		folder = whole
	}
	return filepath.Base(folder)
}

// Find returns the rank with a number.
func (j *Job) Find(number int) (Rank, error) {
	at := slices.IndexFunc(j.Ranks, func(r Rank) bool { return r.Number == number })
	if at < 0 {
		return Rank{}, fmt.Errorf("rank %d was not read: the job has %s", number, nameRanks(j.numbers()))
	}
	return j.Ranks[at], nil
}

func (j *Job) numbers() []int {
	numbers := make([]int, len(j.Ranks))
	for i, r := range j.Ranks {
		numbers[i] = r.Number
	}
	return numbers
}

// LateRanks is the numbers of the late ranks, in order.
func (j *Job) LateRanks() []int {
	numbers := []int{}
	for _, r := range j.Ranks {
		if r.Late {
			numbers = append(numbers, r.Number)
		}
	}
	return numbers
}

// Telling is the rank whose own report says most about the job, and why.
func (j *Job) Telling() (rank Rank, why string) {
	if late, err := j.Find(j.Late); err == nil {
		if len(j.LateRanks()) > 1 {
			return late, "it is the latest of the late ones"
		}
		return late, "it is the late one"
	}
	if len(j.Ranks) == 1 {
		return j.Ranks[0], "it is the only one"
	}
	return j.Ranks[0], "it is the first, and no rank was found late"
}

// Open analyses the rank in its default range. A file of its own is read again for that.
func (r Rank) Open(ctx context.Context, progress trace.Progress) (*result.Result, error) {
	opened, err := Input{r.Path, r.recorded}.openRank(ctx, r.Number, progress)
	if err != nil {
		return nil, err
	}
	named := *opened
	named.Title = fmt.Sprintf("Rank %d: %s", r.Number, opened.Title)
	return &named, nil
}
