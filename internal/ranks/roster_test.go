package ranks

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"syncscope/internal/ranks/rankstest"
)

func put(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
}

func traceOf(t *testing.T, job rankstest.Job, rank int) []byte {
	t.Helper()
	content, err := os.ReadFile(rankstest.File(job.Write(t), rank))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestBadFilesAreNamedAndTheRestRead(t *testing.T) {
	job := rankstest.Job{Ranks: 4, Steps: 4, Delay: slowLoader}
	folder := job.Write(t)
	for name, content := range map[string][]byte{
		"rank-3.json":        traceOf(t, job, 3)[:5000],
		"rank-1 (copy).json": traceOf(t, job, 1),
		"a-later-cycle.json": traceOf(t, rankstest.Job{Ranks: 4, Steps: 4, FirstStep: 50}, 0),
		"other.json":         traceOf(t, rankstest.Job{Ranks: 8, Steps: 4}, 5),
		"single.json":        traceOf(t, rankstest.Job{Ranks: 1, Steps: 4, Anonymous: true}, 0),
		"notes.txt":          []byte("lr = 0.1"),
		".hidden.json":       nil,
		"old/rank-0.json":    nil,
	} {
		put(t, filepath.Join(folder, name), content)
	}
	j := open(t, folder)
	expect(t, j, 2,
		"Left out rank-3.json: the trace is cut short",
		"Left out rank-1 (copy).json: it repeats rank 1, which was read from rank-1.json. [file-left-out]",
		"Left out a-later-cycle.json: it is another recording of rank 0, which was read from rank-0.json.",
		"Left out other.json: it is from a different job, of 8 ranks, and this one has 4.",
		"Left out single.json: neither its content nor its name says which rank it is.",
		"Left out notes.txt: this is not",
		"The job had 4 ranks, and only 3 could be read here: ranks 0 to 2.",
		"A later one may be the one rank that could not be compared.")
	if len(j.Warnings) != 7 {
		t.Errorf("want 7 warnings in:\n%s", said(j))
	}
}

func TestFolderWithNoTrace(t *testing.T) {
	folder := t.TempDir()
	refused := func(want string) {
		t.Helper()
		if _, err := Look(folder).OpenJob(t.Context(), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	put(t, filepath.Join(folder, "run", "rank-0.json"), nil)
	refused("the folder holds no files")
	put(t, filepath.Join(folder, "rank-0.json"), nil)
	refused("no trace that can be read\nrank-0.json: the file is empty")
}

func TestRanksOfDifferentJobsAreNotMatched(t *testing.T) {
	job := rankstest.Job{Ranks: 3, Steps: 6}
	slower := rankstest.Job{Ranks: 3, Steps: 6, Delay: rankstest.Slow(1, rankstest.Delay{Compute: 7 * ms})}
	for why, content := range map[string][]byte{
		"they ran different kernels":                traceOf(t, rankstest.Job{Ranks: 3, Steps: 6, Model: "other"}, 0),
		"they have no step in common":               traceOf(t, rankstest.Job{Ranks: 3, Steps: 6, FirstStep: 100}, 0),
		"too few of their collectives end together": traceOf(t, slower, 0),
		"no collective was recorded there":          bytes.ReplaceAll(traceOf(t, job, 0), []byte("nccl"), []byte("plain")),
	} {
		folder := job.Write(t)
		put(t, rankstest.File(folder, 0), content)
		j := open(t, folder)
		expect(t, j, NoRank, "Rank 0 could not be matched with rank 1: "+why, "cannot tell whether a rank is late")
		if matched := []int{j.Ranks[0].Matched, j.Ranks[1].Matched}; !slices.Equal(matched, []int{0, 24}) {
			t.Errorf("%s: matched %v, want none and 24", why, matched)
		}
	}
}

func TestFilesThatDoNotGiveTheirRank(t *testing.T) {
	job := rankstest.Job{Ranks: 3, Steps: 4, Delay: slowLoader, Anonymous: true}
	folder := t.TempDir()
	for name, rank := range map[string]int{"gpu8.json": 0, "gpu9.json": 1, "gpu10.json": 2, "spare.json": 1} {
		put(t, filepath.Join(folder, name), traceOf(t, job, rank))
	}
	j := open(t, folder)
	expect(t, j, 2, "numbered in the order of their names", "Left out spare.json: it repeats gpu9.json.")
	if file := j.Ranks[2].File(); file != "gpu10.json" {
		t.Errorf("rank 2 is %s", file)
	}
}

func TestADamagedRankMayBeTheLateOne(t *testing.T) {
	folder := rankstest.Job{Ranks: 3, Steps: 4, Delay: slowLoader, Anonymous: true}.Write(t)
	put(t, rankstest.File(folder, 2), []byte("{"))
	expect(t, open(t, folder), NoRank, "A late one may be the one rank that could not be compared.")
}

func TestOneRank(t *testing.T) {
	folder := t.TempDir()
	put(t, filepath.Join(folder, "trace.json"), traceOf(t, rankstest.Job{Ranks: 8, Steps: 3}, 5))
	expect(t, open(t, folder), NoRank, "one file cannot tell whether a rank is late", "only 1 could be read here: rank 5.")
}
