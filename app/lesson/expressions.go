package lesson

import (
	"fmt"
	"slices"
	"strings"

	"syncscope/assets"
	"syncscope/gpu/device"
	"syncscope/gpu/tomlfile"
	"syncscope/gpu/units"
)

// ExpressionTable is what everyday PyTorch expressions did under the profiler.
type ExpressionTable struct {
	Format  int          `toml:"format"`
	PyTorch string       `toml:"pytorch"`
	CUDA    string       `toml:"cuda"`
	Device  string       `toml:"device"`
	Legend  string       `toml:"legend"` // what the variables are
	Rows    []Expression `toml:"row"`
}

// Expression is one row of the table.
type Expression struct {
	Code         string `toml:"code"`
	Note         string `toml:"note"`
	Kernels      int    `toml:"kernels"`
	Uploads      int    `toml:"uploads"`
	Downloads    int    `toml:"downloads"`
	DeviceCopies int    `toml:"device_copies"`
	Blocks       bool   `toml:"blocks"`
}

// Expressions returns the shipped table. It panics on a broken file, which is a
// fault of the build that the tests catch.
func Expressions() (table ExpressionTable) {
	const format = 1
	if err := tomlfile.Decode(assets.Expressions, format, &table); err != nil {
		panic(fmt.Sprintf("the table of expressions: %v", err))
	}
	return table
}

// Caption names the card and the versions that the table holds for.
func (t ExpressionTable) Caption() string {
	return fmt.Sprintf("%s · PyTorch %s · CUDA %s", device.Info{Name: t.Device}.ShortName(), t.PyTorch, t.CUDA)
}

// Search lists the rows that hold every word in their code or their effects,
// or failing that, in their notes too.
func (t ExpressionTable) Search(query string) []Expression {
	words := strings.Fields(strings.ToLower(strings.NewReplacer("'", `"`, "“", `"`, "”", `"`, "(", " ", ")", " ", ":", " ").Replace(query)))
	matching := func(text func(Expression) string) []Expression {
		return slices.DeleteFunc(slices.Clone(t.Rows), func(e Expression) bool {
			haystack := strings.ToLower(text(e))
			return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(haystack, word) })
		})
	}
	if rows := matching(Expression.keywords); len(rows) > 0 {
		return rows
	}
	return matching(func(e Expression) string { return e.keywords() + " " + e.Note })
}

// keywords is the code, and the words for what it does.
func (e Expression) keywords() string {
	text := e.Code
	if e.Kernels > 0 {
		text += " launches kernels"
	}
	if copies := e.Copies(); copies != "" {
		text += " copy copies " + copies + "s"
	}
	if e.Blocks {
		text += " blocks syncs waits"
	}
	return text
}

// Launches words the kernels, or is empty.
func (e Expression) Launches() string {
	if e.Kernels == 0 {
		return ""
	}
	return units.Plural(e.Kernels, "kernel")
}

// Copies words the copies over the link, or else one within the GPU, or is empty.
func (e Expression) Copies() string {
	switch {
	case e.Downloads > 0 && e.Uploads > 0:
		return "up and down"
	case e.Downloads > 0:
		return units.Plural(e.Downloads, "download")
	case e.Uploads > 0:
		return units.Plural(e.Uploads, "upload")
	case e.DeviceCopies > 0:
		return "within the GPU"
	}
	return ""
}
