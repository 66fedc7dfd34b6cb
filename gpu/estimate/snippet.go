package estimate

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"syncscope/gpu/units"
)

// dialect is how one language times lines with a sync between them. Its
// formats take numbers only: the user's text appears nowhere but as its own line.
type dialect struct {
	language               string
	marks                  *regexp.Regexp // nil for the one that is left
	preamble, stamp, print string
}

const (
	pythonStamp = "t%d = now()"
	pythonPrint = `print(f"line %[1]d: {t%[1]d - t%[2]d:.3f} ms")`
)

func python(imports, sync string) string {
	return "import time\n" + imports + "\n\ndef now():\n    " + sync + "\n    return time.perf_counter() * 1000\n"
}

var dialects = []dialect{
	{"cpp", regexp.MustCompile(`::|;$|<<<|\bcudaMemcpy`),
		"// Needs <chrono>, <cstdio> and <cuda_runtime.h>\nauto now = [] {\n  cudaDeviceSynchronize();\n" +
			"  auto t = std::chrono::steady_clock::now().time_since_epoch();\n  return std::chrono::duration<double, std::milli>(t).count();\n};\n",
		"double t%d = now();", `std::printf("line %[1]d: %%.3f ms\n", t%[1]d - t%[2]d);`},
	{"python", regexp.MustCompile(`memcpy_(dtoh|htod)`), python("import pycuda.driver as cuda", "cuda.Context.synchronize()"), pythonStamp, pythonPrint},
	{"python", regexp.MustCompile(`\b(cp|cupy)\.`), python("import cupy", "cupy.cuda.Device().synchronize()"), pythonStamp, pythonPrint},
	{"python", nil, python("import torch", "torch.cuda.synchronize()"), pythonStamp, pythonPrint},
}

func (e Estimate) dialect() dialect {
	return dialects[slices.IndexFunc(dialects, func(d dialect) bool {
		return d.marks == nil || slices.ContainsFunc(e.Readings, func(r Reading) bool { return d.marks.MatchString(r.Code) })
	})]
}

// Language is the snippet's, as a Markdown fence names it.
func (e Estimate) Language() string { return e.dialect().language }

// Snippet is the user's lines with a sync at every timer, so that each timer
// holds its own line's work and nothing else.
func (e Estimate) Snippet() string {
	d := e.dialect()
	lines := []string{d.preamble, fmt.Sprintf(d.stamp, 0)}
	var prints []string
	for i, r := range e.Readings {
		lines = append(lines, r.Code, fmt.Sprintf(d.stamp, i+1))
		prints = append(prints, fmt.Sprintf(d.print, i+1, i))
	}
	return strings.Join(append(lines, prints...), "\n")
}

// Expectation says what the snippet prints if the estimate is right.
func (e Estimate) Expectation() string {
	const lead = "Run this after a warm-up. "
	if e.main < 0 {
		return lead + "Each line is then charged for its own GPU work."
	}
	r, number := e.Readings[e.main], e.main+1
	switch {
	case r.Role == Sync:
		return lead + fmt.Sprintf("Line %d should drop to microseconds, and its time move to the work that it waited for.", number)
	case r.Verdict == Waiting:
		return lead + fmt.Sprintf("Line %d should drop to %s or less. Its time moves to the work that it waited for, and the program is no faster.",
			number, units.Duration(r.Most))
	case r.Verdict == TooFast:
		return lead + fmt.Sprintf("Line %d then includes the copy itself, %s or more.", number, units.Duration(r.Least))
	}
	return lead + fmt.Sprintf("If line %d stays near %s, it is the copy. Whatever it loses was waiting.", number, units.Duration(r.Timer))
}
