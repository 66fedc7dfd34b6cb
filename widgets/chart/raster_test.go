package chart

import (
	"bytes"
	"image"
	"image/color"
	"sync"
	"testing"
)

func sample(c Canvas) float64 {
	c.Fill(Rect{10, 10, 20, 10}, c.Palette.Wait)
	c.Fill(Rect{40, 10, 0.01, 10}, c.Palette.Copy)
	c.Round(Rect{50, 10, 20, 20}, 10, c.Palette.Kernel)
	c.Text(10, 40, "62 µs → 模型", c.titlePen())
	c.Sub(10, 10, 20).Hover(Rect{0, 0, 20, 10}, "a wait", 7)
	return 50
}

func TestTextScaleAndPixelScaleMultiply(t *testing.T) {
	p := Light()
	d := Figure(sample).Layout(300, Style{Palette: p, TextScale: 1.5})
	picture := d.Image(2)
	if picture.Rect.Size() != image.Pt(600, 150) {
		t.Fatalf("size %v", picture.Rect.Size())
	}
	for at, want := range map[image.Point]color.NRGBA{
		{30, 30}: p.Wait, {89, 59}: p.Wait, {90, 59}: p.Background, {120, 40}: p.Copy, {180, 60}: p.Kernel, {151, 31}: p.Background,
	} {
		if got := picture.RGBAAt(at.X, at.Y); color.NRGBA(got) != want {
			t.Errorf("pixel %v is %v, want %v", at, got, want)
		}
	}
	if region, ok := d.RegionAt(44, 29); !ok || region.Index != 7 {
		t.Errorf("inside the region: %+v", region)
	}
	if _, ok := d.RegionAt(14, 29); ok {
		t.Error("found a region outside it")
	}
}

func TestStripsPaintedAtOnceMatchTheWhole(t *testing.T) {
	d := Figure(sample).Layout(120, Style{Palette: Dark()})
	strips := image.NewRGBA(image.Rect(0, 0, 240, 100))
	var painters sync.WaitGroup
	for top := 0; top < 100; top += 20 {
		strip := &image.RGBA{Pix: strips.Pix[top*strips.Stride:], Stride: strips.Stride, Rect: image.Rect(0, top, 240, top+20)}
		painters.Go(func() { d.Paint(strip, 2) })
	}
	painters.Wait()
	whole := d.Image(2)
	for i := range whole.Pix {
		if difference := int(whole.Pix[i]) - int(strips.Pix[i]); difference*difference > 4 {
			t.Fatalf("byte %d differs by %d", i, difference)
		}
	}
	if ink := Dark().Text; !bytes.Contains(whole.Pix, []byte{ink.R, ink.G, ink.B, ink.A}) {
		t.Error("no text was painted")
	}
}
