package cli

import (
	"strings"
	"testing"

	"syncscope/app/cli/terminal"
	"syncscope/gpu/device"
	"syncscope/gpu/profile"
	"syncscope/gpu/target"
)

// These print what only a GPU leads the commands to.

func assertPrints(t *testing.T, draw func(*terminal.Printer), wants ...string) {
	t.Helper()
	var out strings.Builder
	draw(terminal.New(&out))
	for _, want := range wants {
		if !strings.Contains(strings.Join(strings.Fields(out.String()), " "), want) {
			t.Errorf("%q is not in\n%s", want, out.String())
		}
	}
}

func TestDevicesDescribesAGPU(t *testing.T) {
	gpu := &device.Info{Processors: 4, MemoryTotal: 8 << 30, MemoryFree: 2 << 30, OtherProcesses: 2}
	choices := target.Choices{All: []target.Choice{{Target: target.Target{Kind: target.GPU}, Name: "Test card", GPU: gpu}}}
	assertPrints(t, func(p *terminal.Printer) { printDevices(p, choices) },
		"gpu:0 (default) Test card", "4 multiprocessors · 8 GiB of memory · 2 GiB free", "2 other processes")
}

func TestCalibratePrintsBandwidthBySize(t *testing.T) {
	megabyteIn := func(micros profile.Micros) profile.Curve { return profile.Curve{{Size: 1e6, Time: micros}} }
	measured := &profile.Profile{Name: "Test card", Curves: profile.Curves{
		PinnedUpload: megabyteIn(20), PinnedDownload: megabyteIn(25), PageableUpload: megabyteIn(100), PageableDownload: megabyteIn(200),
	}}
	assertPrints(t, func(p *terminal.Printer) { printProfile(p, measured, "mine.toml") },
		"1 MB 50.0 GB/s 40.0 GB/s 10.0 GB/s 5.00 GB/s", "--on sim:mine.toml")
}
