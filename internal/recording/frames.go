package recording

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"syncscope/gpu/timeline"
)

// frame is a frame of a stack, before it is known how near the user any code comes.
type frame struct {
	timeline.Frame
	path  string
	owner owner
}

// namer turns a recording's frames into a timeline's. It meets every file as it is made, and so never changes later.
type namer struct {
	*Recording
	owners
	files   map[string]namedFile // by path
	paths   map[string]string    // of the user's files, by name
	closest owner                // of any frame: that code counts as the user's

	code         []timeline.SourceLine
	changedNames []string
	noDebugInfo  bool // the user has code, and no code but a framework's has lines
}

type namedFile struct {
	name  string
	owner owner

	launcher, systemModule bool
}

func (r *Recording) newNamer() *namer {
	n := &namer{Recording: r, owners: owners{folder: r.Launch.Folder}, files: map[string]namedFile{}, paths: map[string]string{}}
	for _, p := range r.processes {
		for i := range p.defined {
			if p.defined[i].kind == textRecord && strings.HasSuffix(p.defined[i].text, ".py") {
				n.learn(p.defined[i].text)
			}
		}
	}
	n.closest = installed
	lines := false
	n.eachFrame(func(f frame) {
		n.closest = max(n.closest, f.owner)
		lines = lines || (f.owner > framework && f.Line > 0)
	})
	n.noDebugInfo = n.closest == user && !lines
	n.code = n.sourceLines()
	for _, path := range r.changed {
		n.changedNames = append(n.changedNames, printable(n.file(path).name))
	}
	return n
}

// eachFrame visits every frame that a stack has, at least once.
func (n *namer) eachFrame(visit func(frame)) {
	for _, p := range n.processes {
		seen := make([]bool, len(p.defined))
		for i := range p.defined {
			if d := &p.defined[i]; d.kind == stackRecord && (!seen[d.frame] || d.caller == 0) {
				seen[d.frame] = true
				for _, f := range n.topFrames(p, d) {
					visit(f)
				}
			}
		}
	}
}

// file keeps apart files of the user's that differ only by folder.
func (n *namer) file(at string) namedFile {
	file, known := n.files[at]
	if known {
		return file
	}
	file.owner, file.name = n.ofFile(at)
	file.launcher, file.systemModule = launchers.MatchString(at), systemModule.MatchString(at)
	if file.owner == user {
		clean := path.Clean(at)
		if !path.IsAbs(clean) && !strings.HasPrefix(clean, "<") {
			clean = path.Join(n.folder, clean)
		}
		for n.paths[file.name] != "" && n.paths[file.name] != clean && len(file.name) < len(clean) {
			above := strings.TrimSuffix(clean[:len(clean)-len(file.name)], "/")
			file.name = clean[strings.LastIndexByte(above, '/')+1:]
		}
		n.paths[file.name] = clean
	}
	n.files[at] = file
	return file
}

// topFrames is what a stack adds to its caller's, the outermost first.
func (n *namer) topFrames(p *process, stack *definition) []frame {
	switch d := &p.defined[stack.frame]; d.kind {
	case pythonFrameRecord:
		return []frame{n.pythonFrame(d, stack.caller == 0)}
	case nativeFrameRecord:
		return n.nativeFrames(Address{d.text, d.number})
	default:
		return nil
	}
}

func (n *namer) pythonFrame(d *definition, outermost bool) frame {
	const mostLines = 1 << 30
	file := n.file(d.text)
	f := frame{timeline.Frame{Function: d.function, File: file.name, Line: int(min(d.number, mostLines))}, d.text, file.owner}
	if f.Function == "<module>" {
		f.Function = ""
	}
	switch {
	case f.Line == 0:
		f.owner = framework
	case outermost && d.text == "<string>": // python -c
		f.owner = installed
	case file.launcher:
		f.owner = min(f.owner, installed)
	}
	return f
}

func (n *namer) nativeFrames(address Address) (frames []frame) {
	module := n.file(address.Module)
	if module.systemModule {
		module.owner = framework
	}
	locations := n.symbols[address]
	if len(locations) == 0 {
		locations = []Location{{}}
	}
	for _, at := range locations {
		f := frame{timeline.Frame{Function: at.Function, File: path.Base(module.name), Native: true}, "", module.owner}
		if at.Path != "" && at.Line > 0 {
			source := n.file(at.Path)
			f.File, f.Line, f.path, f.owner = source.name, at.Line, at.Path, min(f.owner, source.owner)
		}
		// A package's compiled code is the way from its Python to CUDA, and its Python is the better place to show.
		unplaced := f.Line == 0 && (f.Function == "" || runtimeFunction.MatchString(f.Function))
		if f.owner == installed || unplaced || isKernelStub(f.Function) {
			f.owner = framework
		}
		if f.Function == "" {
			f.Function = fmt.Sprintf("%#x", address.Offset)
		}
		frames = append(frames, f)
	}
	return frames
}

// Addresses lists the native addresses of all stacks, each once.
func (r *Recording) Addresses() []Address {
	all := map[Address]bool{}
	for _, p := range r.processes {
		for i := range p.defined {
			if d := &p.defined[i]; d.kind == nativeFrameRecord {
				all[Address{d.text, d.number}] = true
			}
		}
	}
	return slices.SortedFunc(maps.Keys(all), func(a, b Address) int {
		return cmp.Or(cmp.Compare(a.Module, b.Module), cmp.Compare(a.Offset, b.Offset))
	})
}

// FirstUses is when each module was first on a call's stack. A program may build its modules as it runs.
func (r *Recording) FirstUses() map[string]time.Time {
	uses := map[string]time.Time{}
	for _, p := range r.processes {
		for i := range p.defined {
			d := &p.defined[i]
			if d.kind != nativeFrameRecord || len(p.calls) == 0 {
				continue
			}
			used := time.Unix(0, int64(p.calls[min(d.calls, len(p.calls)-1)].End)).Add(p.clockLag())
			if first, known := uses[d.text]; !known || used.Before(first) {
				uses[d.text] = used
			}
		}
	}
	return uses
}

// clockLag is how far CUPTI's clock is behind the system's. They are one clock, except under WSL2.
func (p *process) clockLag() time.Duration { return max(p.began-p.calls[0].Start, 0) }

// UsersLines lists the numbers of the user's lines that stacks have, by the path of their file.
func (r *Recording) UsersLines() map[string][]int {
	n := r.names()
	lines := map[string][]int{}
	n.eachFrame(func(f frame) {
		if f.owner >= n.closest && f.Line > 0 {
			lines[f.path] = append(lines[f.path], f.Line)
		}
	})
	return lines
}

func (n *namer) sourceLines() (code []timeline.SourceLine) {
	for _, line := range n.lines {
		code = append(code, timeline.SourceLine{File: n.file(line.Path).name, Line: line.Number, Text: printable(line.Text)})
	}
	slices.SortFunc(code, timeline.SourceLine.Compare)
	return slices.CompactFunc(code, func(a, b timeline.SourceLine) bool { return a.Compare(b) == 0 })
}
