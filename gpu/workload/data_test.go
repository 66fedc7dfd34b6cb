package workload

import (
	"slices"
	"strings"
	"testing"
)

func TestListsAsPeopleWriteThem(t *testing.T) {
	want := []string{"x", "y"}
	for _, value := range []string{`["x", "y"]`, `"x, y"`, "[\n  'x', # input\n  ' y ',\n]", `["x", "y", "x", ""]`} {
		if got := mustParse(t, "[[step]]\nop = 'copy'\nsize = 4\nReads = "+value).Steps[0].Reads; !slices.Equal(got, want) {
			t.Errorf("%s reads as %q", value, got)
		}
	}
	for _, text := range []string{`x,y`, ` x , y, `, `["x", 'y']`, `[x, y]`, `"x", "y"`} {
		step := NewStep(Kernel)
		if err := step.Set(FieldWrites, text); err != nil || !slices.Equal(step.Writes, want) {
			t.Errorf("%s sets %q, %v", text, step.Writes, err)
		}
	}
}

func TestACloneSharesNoList(t *testing.T) {
	w := mustParse(t, "shared_streams = ['s']\nstep = [{op = 'copy', size = 4, writes = ['x']}]")
	clone := w.Clone()
	clone.Steps[0].Writes[0], clone.SharedStreams[0] = "changed", "changed"
	if w.Steps[0].Writes[0] != "x" || w.SharedStreams[0] != "s" {
		t.Errorf("the original is now %+v", w)
	}
}

func TestMistakesWithDeviceData(t *testing.T) {
	const (
		managed = `step = [{op = "alloc", buffer = "m", size = 8, memory = "managed"}, `
		small   = `step = [{op = "alloc", buffer = "x", size = 8}, {op = "alloc", buffer = "y", size = 4}, `
		record  = "syncscope record"
	)
	for _, c := range [][2]string{
		{`step = [{op = "copy", size = 4, reads = [1]}]`, "reads: takes a list of names"},
		{`step = [{op = "copy", size = 4, reads = ["a, b"]}]`, `reads: "a, b" is not one name`},
		{`step = [{op = "sync", reads = ["a"]}]`, "reads: unknown key"},
		{`step = [{op = "sync", label = {a = 1}}]`, "label: takes one value, not a table"},
		{`lanes = [1, 2]`, "lanes: takes one value, not a list"},
		{`step = [{op = "upload", size = 4, buffer = "x", writes = ["x"]}]`, `writes: "x" is a host buffer`},
		{managed + `{op = "upload", size = 4, writes = ["m"]}]`, `writes: "m" is managed memory`},
		{managed + `{op = "upload", size = 4, buffer = "m"}]`, `buffer: "m" is managed memory`},
		{managed + `{op = "free", buffer = "m", stream = "s"}]`, "stream: only device memory is stream-ordered"},
		{managed + `{op = "prefetch", buffer = "m", to = "disk"}]`, `to: "disk" is not one of gpu, cpu`},
		{managed + `{op = "prefetch", buffer = "m", to = "cuda:1"}]`, "to: not modelled: a workload has one GPU"},
		{`step = [{op = "prefetch", buffer = "x"}]`, `buffer: no step allocates "x" with memory = "managed"`},
		{small + `{op = "upload", size = 9, writes = ["x"]}]`, `size: is larger than the 8 B allocated for "x", by 1 B`},
		{small + `{op = "download", size = 13, reads = ["x", "y"]}]`, `the 12 B allocated for "x" and "y", by 1 B`},
		{small + `{op = "copy", size = 8, reads = ["x"], writes = ["y"]}]`, `the 4 B allocated for "y"`},
		{small + `{op = "copy", size = 8, reads = ["y"], writes = ["x"]}]`, `the 4 B allocated for "y"`},
		{small + `{op = "upload", size = 4, buffer = "x"}]`, "needs a host buffer: list it in writes"},
		{`step = [{op = "copy", size = 4, writes = ["x"]}, {op = "read", buffer = "x"}]`, `"x" is device memory`},
		{`step = [{op = "upload", size = 4, memory = "Managed"}]`, "memory: managed memory is not copied"},
		{`step = [{op = "copy", size = 4, read = ["x"]}]`, "read: unknown key: copy takes"},
		{`step = [{op = "copy", size = 4, priority = -1}]`, "list that in high_priority_streams"},
		{`priorities = {a = 1}`, "list that in high_priority_streams"},
		{`step = [{op = "all_gather"}]`, record},
		{`step = [{op = "poll"}]`, "event: is missing"},
		{`step = [{op = "poll", event = "e"}]`, "no step records"},
		{"high_priority_streams = ['Default']\nstep = [{op = 'sync'}]", "priority cannot be changed"},
		{"iterations = 1000000\nstep = [{op = 'copy', size = 4, reads = 'a,b,c,d,e'}]", "4,000,000 reads and writes"},
		{`threads = 2`, "line 1, threads: not modelled: a workload has one host thread"},
		{`GPUs = [0, 1]`, record},
		{`processes = 2`, record},
		{`n_gpus = 2`, record},
		{`multi_gpu = true`, record},
		{`step = [{op = "sync", device = [0, 1]}]`, "device: not modelled"},
		{`step = [{op = "sync", thread = "loader"}]`, record},
		{`step = [{op = "all_reduce"}]`, record},
	} {
		if _, err := Parse([]byte(c[0])); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%s\n got: %v\nwant: %s", c[0], err, c[1])
		}
	}
}

func TestBuffersThatDifferOnlyInCaseGetAWarning(t *testing.T) {
	w := mustParse(t, `step = [{op = "copy", size = 4, writes = ["x"]}, {op = "copy", size = 4, reads = ["X"], writes = ["X"]}]`)
	if got := w.Warnings(); len(got) != 1 || !strings.Contains(got[0], `"x" and "X" are two buffers`) {
		t.Errorf("got %q", got)
	}
}

func TestACopyFitsItsBuffersTogetherOrOneOfAnySize(t *testing.T) {
	mustParse(t, `step = [{op = "alloc", buffer = "x", size = 8}, {op = "alloc", buffer = "y", size = 4},
		{op = "upload", size = 12, writes = ["x", "y"]}, {op = "download", size = 99, reads = ["x", "named"]}]`)
}

func TestATransferThatListsItsBufferTheWrongWayGetsAWarning(t *testing.T) {
	for step, want := range map[string]string{
		`op = "upload", reads = ["x"]`:    `lists "x" in reads, but an upload writes its buffer`,
		`op = "download", writes = ["x"]`: `lists "x" in writes, but a download reads its buffer`,
		`op = "upload", writes = ["x"]`:   "",
	} {
		got := strings.Join(mustParse(t, "step = [{size = 4, "+step+"}]").Warnings(), " ")
		if !strings.Contains(got, want) || (want == "") != (got == "") {
			t.Errorf("%s: %q", step, got)
		}
	}
}
