//go:build e2e

package e2e

import (
	"bytes"
	"image/png"
	"os/exec"
	"testing"

	"syncscope/widgets/chart"
)

// BenchmarkStartToFirstResult runs from starting the program until a picture of
// its window, taken with ImageMagick, shows the sync wait's bar. Taking the
// picture counts too. The target is a second.
func BenchmarkStartToFirstResult(b *testing.B) {
	for b.Loop() {
		u := start(b, "theme = 'light'\n")
		u.await("the bars", func() bool {
			taken, _ := exec.Command("import", "-silent", "-window", u.window, "-crop", "400x300+600+100", "png:-").Output()
			picture, err := png.Decode(bytes.NewReader(taken)) // fails until the window is up
			return err == nil && coverage(picture, chart.Light().Wait) > 0.05
		})
		b.StopTimer()
		u.press("ctrl+q")
		<-u.exited
		b.StartTimer()
	}
}
