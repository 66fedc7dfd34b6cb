package estimate

import (
	"math"
	"strings"
	"testing"

	"syncscope/gpu/profile"
	"syncscope/gpu/target"
	"syncscope/gpu/units"
)

// estimate reads lines written as "code | timer | tensor".
func estimate(t *testing.T, rows ...string) Estimate {
	t.Helper()
	var lines []Line
	for _, row := range rows {
		fields := strings.Split(row+"||", "|")
		line, faults := Typed{Code: fields[0], Timer: fields[1], Tensor: fields[2]}.Parse()
		if faults.First() != nil {
			t.Fatalf("%s: %v", row, faults.First())
		}
		lines = append(lines, line)
	}
	e, err := New(lines)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestConclusions(t *testing.T) {
	for _, c := range []struct {
		rows             []string
		headline, detail string
	}{
		{[]string{"out = net(img) | 11 ms", "out.cpu() | 90 ms | [85200, 4] float32"}, "out.cpu(): almost all waiting.", "the kernels of net(img)"},
		{[]string{"forward | 11ms", "copy | 90ms | torch.Size([85200, 4]) torch.float32"}, "almost all waiting", "forward"},
		{[]string{"y.cpu() | 100 ms | 1 GiB"}, "this is the copy", "10.7 GB/s"},
		{[]string{"model(x) | 5 ms", "y.cpu() | 100 ms | 1 GiB"}, "this is the copy", "could still be a wait for model(x)"},
		{[]string{"y.cpu() | 548 ms | 1 GiB"}, "this is the copy", "pinned once"},
		{[]string{"model(x) | 5 ms", "y.cpu() | 548 ms | 1 GiB"}, "a slow copy or a wait", "Only the snippet"},
		{[]string{"model(x) | 5 ms", "y.cpu() | 4 ms | 1.5 MB"}, "mostly waiting", "model(x)"},
		{[]string{"y.cpu() | 2 ms | 1.5 MB"}, "more than the copy explains", "not among these lines"},
		{[]string{"memcpy_dtoh_async(h, d, s) | 20 us | 64 MiB"}, "only queued the copy", "Synchronize"},
		{[]string{"model(x) | 5 ms", `y.to("cpu", non_blocking=True) | 30 us | 600 kB`}, "only queued the copy", "Synchronize"},
		{[]string{"x.to(device) | 280 ms | [2, 3, 480, 480] float32", "loss.backward() | 20 ms"}, "almost all waiting", "previous iteration's loss.backward()"},
		{[]string{"model(x)", "calc | 83 us", "s.cpu() | 5,6 ms | [600] float32"}, "almost all waiting", "model(x) and calc"},
		{[]string{"model(x) | 18 ms", "torch.cuda.synchronize() | 100 ms", "y.cpu() | 0.2 ms | 600 kB"}, "synchronize(): almost all waiting", "model(x)"},
		{[]string{"loss.item() | 30 us"}, "this is the copy", "fixed cost"},
		{[]string{"model(x) | 18 ms"}, "No line here copies or waits", "queue"},
	} {
		if headline, detail := estimate(t, c.rows...).Headline(); !strings.Contains(headline, c.headline) || !strings.Contains(detail, c.detail) {
			t.Errorf("%q\n got: %s %s\nwant: %s … %s", c.rows, headline, detail, c.headline, c.detail)
		}
	}
}

func TestGuess(t *testing.T) {
	for role, codes := range map[Role][]string{
		Download: {"y.cpu().numpy()", "loss.item()", `y.to("cpu")`, "y.to(torch::kCPU)", "cudaMemcpy(h, d, n, cudaMemcpyDeviceToHost);", "x.cuda().sum().item()"},
		Upload:   {"x.cuda()", "x.to(device)", "x.to('cuda:1')", "x.to(0)", "x.to(self.device)", "cuda.memcpy_htod(d, h)", `torch.tensor([1], device="cuda")`},
		Sync:     {"torch.cuda.synchronize()", "cudaDeviceSynchronize();"},
		Host:     {"time.sleep(1)", "batch = next(loader)", "cv2.resize(a, size)"},
		Compute:  {"model(x)", "x.to(torch.float16)", "loss.backward()  # before .item()", "model(**batch.items())"},
	} {
		for _, code := range codes {
			if got := Guess(code); got != role {
				t.Errorf("Guess(%q) = %s, want %s", code, got, role)
			}
		}
	}
}

func TestFaultsNameTheCause(t *testing.T) {
	for typed, want := range map[Typed]string{
		{Timer: "1 ms"}:                                     "type the line",
		{Code: strings.Repeat("x", 501)}:                    "limit of 500",
		{Code: "y.cpu()", Tensor: "4 B"}:                    "what the timer read",
		{Code: "y.cpu()", Timer: "1 ms"}:                    "what is copied",
		{Code: "model(x)", Timer: "0 ms"}:                   "zero",
		{Code: "model(x)", Timer: "1000 s"}:                 "limit",
		{Code: "y.cpu()", Timer: "1 s", Tensor: "9000 GiB"}: "limit",
		{Code: "f(x)", Timer: "1 s", Role: Upload}:          "what is copied",
	} {
		if _, faults := typed.Parse(); faults.First() == nil || !strings.Contains(faults.First().Error(), want) {
			t.Errorf("%+v: got %v, want %q", typed, faults.First(), want)
		}
	}
}

func TestTheWorkloadGivesTheSameTimers(t *testing.T) {
	for _, rows := range [][]string{
		{"net(img) | 11 ms", "out.cpu() | 90 ms | [85200, 4] float32"},
		{"model(x)", "calc | 83 us", "s.cpu() | 5.6 ms | [600] float32"},
		{"model(x) | 5 ms", "memcpy_dtoh_async(h, d, s) | 20 ms | 4 kB"},
		{"x.to(device, non_blocking=True) | 280 ms | 5.5 MB", "y.to(device, non_blocking=True) | 50 ms | 4 kB"},
		{"x.to(device) | 280 ms | [2, 3, 480, 480] float32", "model(x) | 10 ms", "load() | 30 ms", "f(y) | 2 ms", "sync | 40 ms", "g(y) | 3 ms", "loss.item() | 9 ms"},
	} {
		for _, name := range profile.Names() {
			on, _ := profile.Open(name)
			e := estimate(t, rows...)
			w, err := e.Workload(on)
			if err != nil {
				t.Fatal(err)
			}
			run, err := target.Simulate(w, on)
			if err != nil {
				t.Fatal(err)
			}
			for _, step := range run.Breakdown.Steps {
				for _, r := range e.Readings {
					if r.Code == step.Label && r.Timer > 0 && math.Abs(units.Ratio(step.Host, r.Timer)-1) > 0.03 {
						t.Errorf("on %s, %s reads %v, not %v", name, r.Code, step.Host, r.Timer)
					}
				}
			}
		}
	}
}

func TestTheWorkloadKeepsAnAsyncCallAsync(t *testing.T) {
	on, _ := profile.Open(profile.Default)
	for row, want := range map[string]bool{
		"memcpy_dtoh_async(h, d, s) | 20 ms | 4 kB":         true,
		"x.to(device, non_blocking=True) | 280 ms | 5.5 MB": true,
		"x.to(device) | 280 ms | 5.5 MB":                    false,
	} {
		if w, err := estimate(t, row).Workload(on); err != nil || w.Steps[len(w.Steps)-1].Async != want {
			t.Errorf("%s gives %+v, %v", row, w.Steps, err)
		}
	}
}

func TestSnippetSuitsTheLanguageAndKeepsTheLine(t *testing.T) {
	for code, sync := range map[string]string{
		`print("100%d {x}")`:          "torch.cuda.synchronize()",
		"cuda.memcpy_dtoh(h, d)":      "cuda.Context.synchronize()",
		"cp.asnumpy(y)":               "cupy.cuda.Device().synchronize()",
		"auto y = module.forward(x);": "cudaDeviceSynchronize();",
	} {
		snippet := estimate(t, code+" | 1 ms | 4 B").Snippet()
		if !strings.Contains(snippet, sync) || strings.Count(snippet, code) != 1 || !strings.Contains(snippet, "t1 - t0") {
			t.Errorf("for %s:\n%s", code, snippet)
		}
	}
}
