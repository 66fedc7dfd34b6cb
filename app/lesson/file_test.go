package lesson

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"syncscope/assets"
)

func sample(t testing.TB) string {
	t.Helper()
	data, err := assets.Lessons.ReadFile("lessons/slow-cpu.toml")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestABadFileNamesTheCause(t *testing.T) {
	const claim, number = `"finds hidden-wait"`, "{timer of model(x)}"
	for _, c := range []struct{ old, new, want string }{
		{"format = 1", "format = 2", "update SyncScope"},
		{`id = "slow-cpu"`, "", "id: is missing"},
		{`title = "Why is .cpu() so slow?"`, `title = " "`, "title: is missing"},
		{"story =", "stroy =", "stroy"},
		{"story = \"", "story = \"" + strings.Repeat("x", maxText), "story: is over the limit of 4,000 characters"},
		{"1.18 ms", "1.18 parsecs", "workload: step 2 (model(x)), time"},
		{`op = "sync"`, `op = "sink"`, "fix.workload: step 3"},
		{"answer = 3", "answer = 0", "predict.answer: give the number of the right choice, from 1 to 3"},
		{`"Nearly all of it", "About half", `, "", "predict.choices: give 2 to 9 choices, not 1"},
		{`check = ["copy of`, `# ["copy of`, "predict.check: is missing"},
		{claim, `"finds hidden-weight"`, `"hidden-weight" is not one of hidden-wait, `},
		{claim, `"verdict is slow"`, `"slow" is not one of kernel-bound, `},
		{claim, `"total"`, `a claim reads "MEASURE < LIMIT"`},
		{claim, `"total >= 1 ms"`, `a claim reads "MEASURE < LIMIT"`},
		{claim, `"total < 5"`, `predict.check: in "total < 5"`},
		{claim, `"rate > 5 ms"`, "such as 10 GB/s"},
		{number, "{speed}", `reveal.text: in {speed}: "speed" is not a measure: use one of total, `},
		{number, "{timer of modle(x)}", `has the label "modle(x)"`},
		{number, "{total of model(x)}", "a measure of the whole run"},
		{number, "{wait in iteration 2}", "from 1 to 1"},
		{number, "{rate over total}", "different units"},
		{number, "{" + strings.Repeat("total plus ", 200) + "total}", "over the limit of 8 measures"},
		{"{total}: the", "{total: the", "fix.text: a { is never closed"},
		{`language = "libtorch C++"`, "", "fix.also.language: is missing"},
	} {
		_, err := Parse([]byte(strings.Replace(sample(t), c.old, c.new, 1)))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %.40q: got %v, want %q", c.new, err, c.want)
		}
	}
}

func TestTextTakesItsNumbersFromTheRun(t *testing.T) {
	l, _ := ByID("slow-upload")
	runs, s := simulate(t, l, "h100"), subjects{l.Workload, l.Fix.Workload}
	for source, want := range map[string]string{
		"{kernels of model(images) in iteration 2}":                        "102 ms",
		"{ Kernels of model(images) plus kernels of loss.backward() }":     "1.23 s",
		"{kernels of loss.backward() over kernels of model(images)} times": "2.0 times",
		"{kernels of model(images) out of kernels}":                        "33%",
		"{wait of images.to(device) in iteration 1}":                       "0 µs",
		"{fixed launch of model(images) minus launch of loss.backward()}":  "−38.4 ms",
		"{unblocked calls of images.to(device)}":                           "1",
		"{total over start-up}":                                            "undefined",
		"{{.Lesson}} %s $(id) {{{time per item}}}":                         "{.Lesson} %s $(id) {155 ms}",
	} {
		text, err := s.parseText(source)
		if got := text.Fill(runs); err != nil || got != want {
			t.Errorf("%s gives %q (%v), want %q", source, got, err, want)
		}
	}
}

func TestAWrongAnswerIsCaught(t *testing.T) {
	wrong := `"wait out of total < 10%", "verdict is copy-bound", "finds no hidden-wait", "fixed finds stale-read", "total over start-up > 0"`
	l, err := Parse([]byte(strings.Replace(sample(t), `"finds hidden-wait"`, wrong, 1)))
	if err != nil {
		t.Fatal(err)
	}
	if failures := l.Failures(simulate(t, l, "h100")); len(failures) != 5 || failures[1] != "verdict is copy-bound, but the run gave kernel-bound" {
		t.Errorf("got %q", failures)
	}
}

func TestLoadWorkloadReadsLessonsAndWorkloads(t *testing.T) {
	manual, err := os.ReadFile("../../docs/lessons.md")
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"name = 'Plain'\n[[step]]\nop = 'sync'":                                     "Plain",
		"\ufeff" + strings.ReplaceAll(sample(t), "\n", "\r\n"):                      "Why is .cpu() so slow?",
		string(regexp.MustCompile("(?s)```toml\n(.*?)```").FindSubmatch(manual)[1]): "Does print wait for the GPU?",
	} {
		path := filepath.Join(t.TempDir(), "file.toml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if w, err := LoadWorkload(path); err != nil || w.Name != want {
			t.Errorf("got %q (%v), want %q", w.Name, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample(f))
	f.Add("[predict]\nchoices = ['{', '}']\n[workload]\nstep = [{op = 'sync'}]")
	f.Fuzz(func(t *testing.T, text string) {
		if l, err := Parse([]byte(text)); err == nil && l.Prediction.Choices[l.Prediction.Answer] == "" {
			t.Error("the marked answer is empty")
		}
	})
}
