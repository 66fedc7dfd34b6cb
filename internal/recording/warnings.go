package recording

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
	"syncscope/internal/prose"
)

// saidBy is a note of any of some processes, with its numbers added up.
func saidBy(processes []*process, n note) (all said) {
	for _, p := range processes {
		if p.notes[n].times > 0 {
			all = said{all.times + p.notes[n].times, all.number + p.notes[n].number, p.notes[n].text}
		}
	}
	return all
}

// Unusable says why there is nothing to analyse, and what to do about it. It is nil if there is something.
func (r *Recording) Unusable() error {
	if len(r.working()) > 0 {
		return nil
	}
	noted := func(n note) bool { return saidBy(r.processes, n).times > 0 }
	switch {
	case noted(otherProfiler):
		return errors.New("another profiler was in the process, such as torch.profiler or Nsight Systems, " +
			"and CUDA serves one at a time: turn it off, or open its own trace")
	case noted(noCUPTI):
		return errors.New("NVIDIA's CUPTI library (libcupti.so) was not found: install it with " +
			"`pip install nvidia-cuda-cupti` (nvidia-cuda-cupti-cu12 for CUDA 12) or the CUDA toolkit, " +
			"and if it is still not found, set SYNCSCOPE_CUPTI to its path")
	case noted(cuptiFailed):
		failure := saidBy(r.processes, cuptiFailed)
		return fmt.Errorf("NVIDIA's CUPTI library refused to record (its error %d): "+
			"set SYNCSCOPE_CUPTI to a libcupti.so that matches the driver's CUDA version", failure.number/uint64(failure.times))
	case r.writeError != 0:
		return fmt.Errorf("the recording could not be written (%s): choose another file with -o", r.writeFailure())
	case r.damaged:
		return errDamaged
	case r.Launch.Skip > 0 || r.Launch.For > 0:
		return fmt.Errorf("the program ran nothing on a GPU with CUDA %s: choose another time with --skip and --for", r.Launch.window())
	case slices.ContainsFunc(r.processes, (*process).unfinished):
		return errors.New("the program ended abruptly before any work on a GPU was saved: let it run for a second or more")
	case len(r.processes) > 0:
		return errors.New("the program started CUDA, but ran nothing on a GPU: check that its tensors and models are on the device")
	}
	return errors.New("the program did not use CUDA: check that it finds a GPU. " +
		"If it starts a container or a profiler, run `syncscope record` inside the container, or without the profiler")
}

func (l Launch) window() string {
	switch {
	case l.For == 0:
		return "after its first " + units.Duration(l.Skip)
	case l.Skip == 0:
		return "in its first " + units.Duration(l.For)
	}
	return "from " + units.Duration(l.Skip) + " to " + units.Duration(l.Skip+l.For)
}

// writeFailure goes by Linux's numbers, as the file may be read on another system.
func (r *Recording) writeFailure() string {
	const tooLarge, noSpace, overQuota = 27, 28, 122
	switch r.writeError {
	case tooLarge, noSpace, overQuota:
		return "the disk was full, or a limit on the file's size was reached"
	}
	return fmt.Sprintf("system error %d", r.writeError)
}

func (n *namer) warnings(processes []*process) (all []timeline.Warning) {
	warn := func(id timeline.WarningID, text string) { all = append(all, timeline.Warning{ID: id, Text: text}) }
	if text := n.whyCutShort(processes); text != "" {
		warn(timeline.CutShort, text)
	}
	if count := saidBy(processes, dropped).number; count > 0 {
		warn(timeline.RecordsDropped, fmt.Sprintf("The recorder could not keep up, and dropped %s. "+
			"Calls and work are missing where it did. Record to a faster disk.", units.Plural(int(min(count, 1<<40)), "record")))
	}
	if saidBy(n.processes, otherProfiler).times+saidBy(n.processes, noCUPTI).times+saidBy(n.processes, cuptiFailed).times > 0 {
		warn(timeline.RecordsDropped, "A process that started CUDA could not be recorded: it had no usable CUPTI, or another profiler.")
	}
	if saidBy(processes, noMigrations).times > 0 {
		warn(timeline.RecordsDropped, "The program uses managed memory, and CUPTI does not report page moves on this system. "+
			"Their time counts as that of kernels and host work.")
	}
	if python := saidBy(processes, unknownPython); python.times > 0 {
		warn(timeline.NoLines, fmt.Sprintf("The recorder cannot read the frames of Python %s, so calls have no lines. "+
			"It knows CPython 3.9 to 3.14.", printable(python.text)))
	} else if n.noDebugInfo {
		warn(timeline.NoLines, "The program has no debug information, so calls have functions and no lines. Compile it with -g.")
	}
	if saidBy(processes, noSamples).times > 0 {
		warn(timeline.NoLines, "This system forbids process_vm_readv, so the time between CUDA calls, and autograd's work, have no lines.")
	}
	if len(n.changed) > 0 {
		warn(timeline.NoLines, "Changed during the run, so its code is not shown: "+prose.List(n.changedNames)+".")
	}
	return all
}

func (p *process) unfinished() bool {
	return p.notes[exited].times+p.notes[windowEnded].times+p.notes[limitReached].times == 0
}

func (r *Recording) whyCutShort(processes []*process) string {
	const lastMoments = " Its last moments may be missing."
	unfinished := slices.ContainsFunc(processes, (*process).unfinished)
	windowHeld := saidBy(processes, windowEnded).times == len(processes)
	switch {
	case r.writeError != 0:
		return "The recording stopped early, as it could not be written: " + r.writeFailure() + "."
	case saidBy(processes, limitReached).times > 0:
		return "The recording stopped at its limit of 5 million calls or 20 million samples. Choose a part of the run with --skip and --for."
	case r.damaged:
		return "Part of the file is cut off or damaged, and was left out."
	case windowHeld:
		return ""
	case r.Ending != nil && r.Ending.Signal != "":
		return "The program was ended by " + strings.TrimSpace(printable(r.Ending.Signal)) + "." + lastMoments
	case unfinished && r.Ending == nil:
		return "The program was killed, or is still running." + lastMoments
	case unfinished:
		return "A process ended without its exit handlers, as after os._exit, in a forked worker, or by a signal." + lastMoments
	case r.Ending != nil && r.Ending.Code != 0:
		return fmt.Sprintf("The program failed, with exit code %d. The recording holds what it did until then.", r.Ending.Code)
	}
	return ""
}
