package trace_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"syncscope/gpu/result"
	"syncscope/gpu/trace"
	"syncscope/gpu/units"
)

// sharedTraces holds larger and third-party traces, outside the repository.
const sharedTraces = "../../../shared/traces"

// locate finds a trace in testdata, or else among the shared ones, or skips the test.
func locate(t testing.TB, name string) string {
	t.Helper()
	for _, path := range []string{filepath.Join("testdata", filepath.Base(name)), filepath.Join(sharedTraces, name)} {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	t.Skipf("%s is not here", name)
	return ""
}

func open(t testing.TB, path string) *result.Result {
	t.Helper()
	r, err := trace.Open(t.Context(), path, nil)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func gunzip(path string) []byte {
	return must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(path)))))))
}

func gzipped(content []byte) []byte {
	var packed bytes.Buffer
	writer := must(gzip.NewWriterLevel(&packed, gzip.BestSpeed))
	must(writer.Write(content))
	writer.Close()
	return packed.Bytes()
}

func write(t testing.TB, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func near(got time.Duration, wantMicros, tolerance float64) bool {
	return math.Abs(units.Micros(got)-wantMicros) <= tolerance*wantMicros+0.1
}
