package whatif_test

import (
	"strings"
	"testing"

	"syncscope/gpu/profile"
	"syncscope/gpu/result"
	"syncscope/gpu/target"
	"syncscope/gpu/workload/workloadtest"
	"syncscope/internal/replay"
	"syncscope/internal/whatif"
)

func TestOnOneCopyEngineUploadsAndDownloadsTakeTurns(t *testing.T) {
	on, err := profile.Open("one-engine")
	if err != nil {
		t.Fatal(err)
	}
	run := func(upload string) *result.Result {
		const async = `memory = "pinned", blocking = false, stream = "s", size = `
		r, err := target.Simulate(workloadtest.Parse(t, "iterations = 12\nlanes = 3", `op = "upload", `+async+upload,
			`op = "kernel", time = "1 ms", stream = "s"`, `op = "download", `+async+`"64 MiB"`), on)
		if err != nil {
			t.Fatal(err)
		}
		return r
	}
	whole := run(`"64 MiB"`)
	b := whole.Breakdown
	if b.CriticalPath.Unexplained > b.Wall/100 || !strings.Contains(b.Findings[0].Text, "has one copy engine") {
		t.Errorf("the critical path is %+v, and the findings are %+v", b.CriticalPath, b.Findings)
	}
	c, err := whatif.Predict(whole, []replay.Edit{{Kind: replay.Copies, Place: "upload", Factor: 0.5}})
	if err != nil {
		t.Fatal(err)
	}
	if want := run(`"32 MiB"`).Breakdown.Wall; (c.Total.After - want).Abs() > want/100 {
		t.Errorf("half the upload is predicted to take %v, and simulated in %v", c.Total.After, want)
	}
}
