package cli

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestBadArguments(t *testing.T) {
	for command, want := range map[string]string{
		"lesons":                           `"lesons" is neither a command nor a file`,
		"run":                              "expected",
		"run slow-cpu --jsno":              "unknown flag --jsno",
		"run slow":                         "neither a lesson nor a file",
		"run missing.toml":                 "missing.toml: ",
		"run saved.json":                   "`syncscope explain` reads",
		"run slow-cpu --on tpu":            `unknown target "tpu"`,
		"run slow-cpu --on=":               `unknown target ""`,
		"run slow-cpu --on sim:h9":         "neither a profile file nor one of",
		"run slow-cpu --try harder":        "not one of add-sync",
		"run slow-cpu --preset poster":     "unknown preset",
		"explain slow-cpu":                 "`syncscope run` runs",
		"explain testdata/run.golden":      "testdata/run.golden: ",
		"compare slow-cpu missing.json":    "missing.json: ",
		"calibrate":                        "-o PROFILE.toml",
		"sweep slow-cpu count 1,2,4":       "with spaces between",
		"sweep slow-cpu colour 1 2":        `"colour" is a field of neither`,
		"sweep slow-cpu size 1 2":          "--step 3 for y.cpu()",
		"sweep slow-cpu size 1 2 --step 9": "the workload has 3 steps",

		"sweep slow-cpu time 1ms 2 --on sim":     "step 2 (model(x)), time: ",
		"run slow-cpu --on sim --try start-warm": "would change nothing",
	} {
		refuse(t, want, strings.Fields(command)...)
	}
}

func workloadFile(t *testing.T, text string) string {
	return writeFile(t, filepath.Join(t.TempDir(), "w.toml"), text)
}

func TestBadWorkloadsNameTheStepAndField(t *testing.T) {
	for text, want := range map[string]string{
		`name = "empty"`: "w.toml: the workload has no steps",
		`step = [{op = "upload", size = "1 MB", pinned = true}]`:                       "step 1 (upload), pinned: unknown key",
		`step = [{op = "upload", label = "\u001b[2J", size = -1}]`:                     `step 1 (\x1b[2J), size: cannot be negative`,
		`step = [{op = "upload", size = "900 TB"}]`:                                    "step 1 (upload), size: 900 TB is over the limit",
		`step = [{op = "kernel", time = "3 ticks"}]`:                                   "step 1 (kernel), time: unknown unit",
		`step = [{op = "sync"}, {op = "wait", event = "up"}]`:                          "step 2 (wait), event: no step records",
		`step = [{op = "kernel", time = "1 us", count = 1e9}]`:                         "step 1 (kernel), count: ",
		`step = [{op = "host", time = "2 h"}]`:                                         "step 1 (host), time: ",
		`step = [{op = "free", buffer = "b"}, {op = "alloc", buffer = "b", size = 8}]`: "w.toml: step 1 (free), buffer: ",
	} {
		refuse(t, want, "run", workloadFile(t, text), "--on", "sim")
	}
}

func TestSpellingsOfAValueRunAlike(t *testing.T) {
	for step, spellings := range map[string][]string{
		`op = "upload", size = `:   {"600000", "600kB", "600 KB", "500×300 Float32"},
		`op = "download", size = `: {"48 B", "torch.Size([2, 3]) torch.int64"},
		`op = "kernel", time = `:   {"1.5 ms", "1,5 ms", "1500us"},
	} {
		outputs := map[string]bool{}
		for _, spelling := range spellings {
			outputs[succeed(t, "run", workloadFile(t, `step = [{`+step+`"`+spelling+`"}]`), "--on", "sim", "--json")] = true
		}
		if len(outputs) != 1 {
			t.Errorf("%q gave %d different results", spellings, len(outputs))
		}
	}
}
