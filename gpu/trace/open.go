// Package trace opens the user's own recordings, and saved results, as analysed
// results. It also offers the ranges to choose from (ranges.go); package standin
// turns one into a workload.
//
// A new trace format is a package that fills a capture.Capture, and a line in formats.
package trace

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/sourcegraph/conc"

	"syncscope/gpu/analysis"
	"syncscope/gpu/result"
	"syncscope/gpu/trace/capture"
	"syncscope/gpu/trace/internal/foreign"
	"syncscope/gpu/trace/nsight"
	"syncscope/gpu/trace/pytorch"
	"syncscope/internal/recording"
)

// Progress hears how far opening has got, from 0 to 1, on the goroutine that opens.
type Progress func(stage string, fraction float64)

// format is a kind of file, known by its first bytes.
type format struct {
	matches func(start []byte) bool
	open    func(*source) (*result.Result, error)
}

var formats = []format{
	{recording.Recognize, openRecording},
	{isSavedResult, func(s *source) (*result.Result, error) { return result.Decode(s) }},
	{isJSON, imported(func(s *source) (*capture.Capture, error) { return pytorch.Read(s) })},
	{startsWith("SQLite format 3\x00"), imported(readNsight)},
	{startsWith("NVIDIA Tegra Profiler Report"), imported(readNsysReport)},
	{startsWith("PK\x03\x04", "BZh", "\x28\xb5\x2f\xfd", "7z\xbc\xaf"), refused(errArchive)},
	{isTar, refused(errArchive)},
}

var (
	errArchive = errors.New("this is an archive: unpack it, and open the trace inside")
	errUnknown = errors.New("this is not a PyTorch trace (.json, .json.gz), an Nsight Systems export (.sqlite), " +
		"or a recording or result saved by SyncScope")
)

// Extensions lists the endings of the files that Open reads, for a file dialog.
func Extensions() []string {
	return []string{recording.Extension, ".json", ".gz", ".xz", ".sqlite", ".sqlite3", ".db", ".nsys-rep"}
}

// Recognize reports whether a file, given its name and first bytes, is one for
// Open to read or to explain its refusal of. A workload or a profile is not.
func Recognize(path string, start []byte) bool {
	return slices.Contains(Extensions(), extension(path)) || extension(path) == ".qdrep" || isCompressed(start) ||
		foreign.File(path, start) != nil ||
		slices.ContainsFunc(formats, func(f format) bool { return f.matches(start) })
}

// Open reads a trace or a saved result, whichever the content is, and never
// writes to it. A trace comes in its default range. Progress may be nil.
func Open(ctx context.Context, path string, progress Progress) (*result.Result, error) {
	s, err := openSource(ctx, path, progress)
	if err != nil {
		return nil, err
	}
	defer s.close()
	return s.open()
}

func (s *source) open() (*result.Result, error) {
	start, err := s.start()
	if err != nil {
		return nil, err
	}
	// A file's name or first bytes may mislead, so they only explain why it could not be read.
	refusal := foreign.File(s.path, start)
	for _, f := range formats {
		if !f.matches(start) {
			continue
		}
		r, err := f.open(s)
		if err != nil && refusal != nil && s.ctx.Err() == nil {
			return nil, refusal
		}
		return r, err
	}
	switch {
	case len(bytes.TrimSpace(start)) == 0:
		return nil, errors.New("the file is empty")
	case extension(s.path) == ".nsys-rep" || extension(s.path) == ".qdrep":
		return imported(readNsysReport)(s)
	case refusal != nil:
		return nil, refusal
	}
	return nil, errUnknown
}

func startsWith(signatures ...string) func([]byte) bool {
	return func(start []byte) bool {
		return slices.ContainsFunc(signatures, func(s string) bool { return bytes.HasPrefix(start, []byte(s)) })
	}
}

// jsonStart tells an array from a TOML table, which also opens with a bracket.
var jsonStart = regexp.MustCompile(`^(\x{FEFF})?\s*(\{|\[\s*([^\[a-zA-Z\s]|$|\[\s*[^a-zA-Z\s]))`)

func isJSON(start []byte) bool {
	return jsonStart.Match(start) || (len(start) == startBytes && len(bytes.TrimSpace(start)) == 0)
}

// isSavedResult is not misled by a trace whose names happen to hold a result's words.
func isSavedResult(start []byte) bool {
	return result.Recognize(start) && !bytes.Contains(start, []byte(`"traceEvents"`)) && !bytes.Contains(start, []byte(`"ph"`)) &&
		!bytes.HasPrefix(start, []byte("SQLite")) && bytes.ContainsRune(start, '{')
}

func isTar(start []byte) bool {
	const at = 257
	return len(start) > at && bytes.HasPrefix(start[at:], []byte("ustar"))
}

func refused(why error) func(*source) (*result.Result, error) {
	return func(*source) (*result.Result, error) { return nil, why }
}

func readNsight(s *source) (*capture.Capture, error) {
	if !s.seekable {
		return nil, errors.New("an SQLite file can only be read as a plain file on disk: unpack or save it first")
	}
	return nsight.Read(s.ctx, s.path, s.reportReading)
}

func imported(read func(*source) (*capture.Capture, error)) func(*source) (*result.Result, error) {
	return func(s *source) (*result.Result, error) {
		recorded, err := read(s)
		if err != nil {
			return nil, err
		}
		return s.analyse(title(s.path), recorded)
	}
}

// openRecording takes the first rank of a job. Package ranks opens them all.
func openRecording(s *source) (*result.Result, error) {
	r, err := recording.Read(s)
	if err != nil {
		return nil, err
	}
	recorded, err := r.Capture(recording.AnyRank)
	if err != nil {
		return nil, err
	}
	return s.analyse(r.Title(), recorded)
}

// Analyse is the part of Open that comes after reading. It uses the capture up.
func Analyse(ctx context.Context, title string, recorded *capture.Capture) (*result.Result, error) {
	s := source{ctx: ctx, progress: func(string, float64) {}}
	return s.analyse(title, recorded)
}

func (s *source) analyse(title string, recorded *capture.Capture) (*result.Result, error) {
	s.progress("Following the waits", readingShare)
	t, warnings, err := recorded.Timeline(s.ctx)
	if err != nil {
		return nil, err
	}
	if s.timelineOnly {
		return &result.Result{Timeline: t}, nil
	}
	s.progress("Analysing", (1+readingShare)/2)
	r := &result.Result{Title: title, Warnings: warnings, Timeline: t, Analysis: analysis.New(t)}
	if err := s.ctx.Err(); err != nil {
		return nil, err
	}
	chosen, leftOut := defaultRange(t)
	var checking conc.WaitGroup // which can take a whole replay
	checking.Go(func() { warnings = r.Analysis.Recording().Warn(warnings) })
	analysed := Within(r, chosen)
	checking.Wait()
	analysed.Warnings = slices.Concat(warnings, leftOut)
	return analysed, nil
}

// handlerName is how tensorboard_trace_handler names a file: after the host.
var handlerName = regexp.MustCompile(`_\d+\.\d{10,}\.pt\.trace\.json`)

func title(path string) string {
	if name := filepath.Base(path); !handlerName.MatchString(name) {
		return name
	}
	return "PyTorch trace"
}
