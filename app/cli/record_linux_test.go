package cli

import (
	"bytes"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"syncscope/internal/record/recordtest"
)

func writeScript(t testing.TB, text string) {
	kit := recordtest.New(t, recordtest.Plain)
	t.Chdir(t.TempDir())
	if err := os.WriteFile("train.py", []byte(kit.Python()+text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestRecordAnswersOnStandardError(t *testing.T) {
	writeScript(t, `
for step in range(10):
    cuda.fake_launch(b"gemm", 30000, 0)
    cuda.fake_download(4)
print(sys.argv[1:])
sys.exit(3)`)
	for _, args := range [][]string{
		{"record", "-o", "run.syncscope", "--", "python3", "train.py", "-o", "--", "--help"},
		{"record", "-o", "run.syncscope", "python3", "train.py", "-o", "--", "--help"},
	} {
		var stdout, stderr bytes.Buffer
		code := Main(args, &stdout, &stderr, nil)
		if want := "['-o', '--', '--help']\n"; code != 3 || stdout.String() != want {
			t.Errorf("%q: got code %d and %q, want 3 and %q", args, code, &stdout, want)
		}
		for _, words := range []string{"RECORDED", "train.py:4", "cuda.fake_download(4)", "run.syncscope"} {
			if !strings.Contains(stderr.String(), words) {
				t.Errorf("%q: the answer lacks %q:\n%s", args, words, &stderr)
			}
		}
	}
}

func TestRecordSaysOnceWhyItCannot(t *testing.T) {
	writeScript(t, "")
	for _, each := range []struct {
		args  []string
		code  int
		words string
	}{
		{[]string{"--", "sh", "-c", "exit 9"}, 9, "did not use CUDA"},
		{[]string{"--", "pyhton", "train.py"}, 127, `no command "pyhton"`},
		{[]string{"--", "train.py"}, 127, "needs its interpreter"},
		{[]string{"--"}, 1, "no command to record"},
		{[]string{"--skip", "30", "--", "true"}, 1, "needs a unit"},
		{[]string{"--for", "0s", "--", "true"}, 1, "holds nothing"},
		{[]string{"-o", "absent/run.syncscope", "--", "true"}, 1, "cannot write absent/run.syncscope"},
	} {
		var stdout, stderr bytes.Buffer
		code := Main(append([]string{"record"}, each.args...), &stdout, &stderr, nil)
		if code != each.code || stdout.Len() > 0 || strings.Count(stderr.String(), "\n") != 1 || !strings.Contains(stderr.String(), each.words) {
			t.Errorf("%q: got code %d and %q, want %d and one line with %q", each.args, code, &stderr, each.code, each.words)
		}
	}
}

// BenchmarkRecordAMillionCalls reports the time from the program's last line to the end of the answer.
func BenchmarkRecordAMillionCalls(b *testing.B) {
	writeScript(b, `
def layer():
    cuda.fake_launch(b"gemm", 3, 0)
    cuda.fake_launch(b"bias", 1, 0)
    cuda.fake_launch(b"relu", 1, 0)
for step in range(1000 // int(os.environ["WORLD_SIZE"])):
    time.sleep(0.002)
    for _ in range(333):
        layer()
    cuda.fake_download(4)
with open("ended", "w") as ended: ended.write("now")`)
	const launcher = `for rank in $(seq 0 $((WORLD_SIZE - 1))); do RANK=$rank python3 train.py & done; wait`
	args := []string{"record", "-o", "run.syncscope", "--", "sh", "-c", launcher}
	for _, size := range []string{"1", "2", "8"} {
		b.Run("ranks="+size, func(b *testing.B) {
			b.Setenv("WORLD_SIZE", size)
			var waited time.Duration
			for b.Loop() {
				var stderr bytes.Buffer
				code := Main(args, io.Discard, &stderr, nil)
				ended, err := os.Stat("ended")
				if code != 0 || err != nil || !strings.Contains(stderr.String(), "train.py:") {
					b.Fatalf("code %d, %v:\n%s", code, err, &stderr)
				}
				waited += time.Since(ended.ModTime())
			}
			b.ReportMetric(waited.Seconds()/float64(b.N), "s/answer")
			if info, err := os.Stat("run.syncscope"); err == nil {
				b.ReportMetric(float64(info.Size())/1e6, "B/call")
			}
		})
	}
}
