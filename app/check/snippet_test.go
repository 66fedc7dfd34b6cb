//go:build gpucheck

package check

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"syncscope/gpu/estimate"
)

var snippetTimer = regexp.MustCompile(`line \d: ([\d.]+) ms`)

// TestMyNumbersSnippets puts each snippet into a warmed-up program whose model queues about 20 ms of work.
func TestMyNumbersSnippets(t *testing.T) {
	for _, c := range []struct{ name, file, needs, model, download, before, after string }{
		{"PyTorch", "snippet.py", "python3 -c 'import torch'", "y = model(x)", "y = y.cpu()", `import torch
def model(x):
    torch.cuda._sleep(40_000_000)
    return x
x = torch.zeros(1000, device="cuda")
model(x).cpu()
`, ""},
		{"CuPy", "snippet.py", "python3 -c 'import cupy'", "y = model(x)", "y = cp.asnumpy(y)", `import cupy as cp
model = cp.ElementwiseKernel("float32 x", "float32 y", "for (long end = clock64() + 40000000; clock64() < end;) {} y = x")
x = cp.zeros(1000, cp.float32)
cp.asnumpy(model(x))
`, ""},
		{"CUDA C++", "snippet.cu", "nvcc --version", "model<<<1, 1>>>();", "cudaMemcpy(h, d, 4000, cudaMemcpyDeviceToHost);", `#include <chrono>
#include <cstdio>
__global__ void model() { for (long end = clock64() + 40000000; clock64() < end;) {} }
int main() {
char h[4000], *d;
cudaMalloc(&d, 4000);
model<<<1, 1>>>();
cudaMemcpy(h, d, 4000, cudaMemcpyDeviceToHost);
`, "\n}\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if exec.CommandContext(t.Context(), "sh", "-c", c.needs).Run() != nil {
				t.Skip("this fails: " + c.needs)
			}
			launched, launchFaults := estimate.Typed{Code: c.model, Timer: "20 us"}.Parse()
			copied, copyFaults := estimate.Typed{Code: c.download, Timer: "20 ms", Tensor: "4 kB"}.Parse()
			if err := cmp.Or(launchFaults.First(), copyFaults.First()); err != nil {
				t.Fatal(err)
			}
			e := must(estimate.New([]estimate.Line{launched, copied}))(t)
			path := filepath.Join(t.TempDir(), c.file)
			if err := os.WriteFile(path, []byte(c.before+e.Snippet()+c.after), 0o600); err != nil {
				t.Fatal(err)
			}
			command := exec.CommandContext(t.Context(), "python3", path)
			if filepath.Ext(path) == ".cu" {
				command = exec.CommandContext(t.Context(), "nvcc", "-arch=native", "-run", "-o", path+".out", path)
			}
			printed, err := command.CombinedOutput()
			timers := snippetTimer.FindAllStringSubmatch(string(printed), -1)
			if err != nil || len(timers) != 2 {
				t.Fatalf("%v\n%s", err, printed)
			}
			model, download := must(strconv.ParseFloat(timers[0][1], 64))(t), must(strconv.ParseFloat(timers[1][1], 64))(t)
			expect(t, model > 10 && download < 1, "the model's timer reads %.3f ms and the download's %.3f ms", model, download)
		})
	}
}
