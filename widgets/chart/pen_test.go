package chart

import (
	"math"
	"slices"
	"testing"
	"unicode"
)

func TestEveryFaceHasTheCharactersThatFiguresUse(t *testing.T) {
	for face := range ideographs {
		for _, r := range "µ×→≈≤≥−–·…éñΩλЖя" {
			if g := fonts().glyph(face, r); g.char != r || g.face != face {
				t.Errorf("face %d lacks %q", face, r)
			}
		}
		for _, r := range "模型推論转换のデータ" {
			if fonts().glyph(face, r).char != r {
				t.Errorf("no fallback has %q", r)
			}
		}
		if g := fonts().glyph(face, '\U00013000'); g.char != unicode.ReplacementChar || g.advance <= 0 {
			t.Errorf("a missing character is drawn as %+v", g)
		}
	}
}

func TestFit(t *testing.T) {
	pen := Pen{Face: Mono, Size: 10} // 6 pixels a character
	for _, tc := range []struct {
		text  string
		width float64
		want  string
	}{
		{"y.cpu()", 42, "y.cpu()"},
		{"model.layers.11.mlp", 67, "model.….mlp"},
		{"model.layers.11.mlp", 14, ""},
		{"a\r\n\tb\x00c\u202ed", 100, "a b cd"},
		{"e\u0301", 100, "é"},
		{"x", -5, ""},
	} {
		if got := pen.Fit(tc.text, tc.width); got != tc.want {
			t.Errorf("Fit(%q, %v) = %q, want %q", tc.text, tc.width, got, tc.want)
		}
	}
}

func TestWrapKeepsANumberWithItsUnit(t *testing.T) {
	got := Pen{Face: Mono, Size: 10}.wrap("the download took 100 ms in all", 22*6, 3)
	if want := []string{"the download took", "100 ms in all"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWrapEndsWhereNothingFits(t *testing.T) {
	if got := (Pen{Face: Mono, Size: 10}).wrap("some prose", 1, math.MaxInt); len(got) > 0 {
		t.Errorf("got %q", got)
	}
}
