package exercise

import (
	"syncscope/gpu/units"
	"syncscope/gpu/workload"
	"syncscope/internal/room"
)

func allocationsOf(w workload.Workload) room.Sizes {
	sizes := room.Sizes{}
	for _, s := range w.Steps {
		if s.Op == workload.Alloc {
			sizes.Allocate(s.Buffer, s.Size.Bytes)
		}
	}
	return sizes
}

// lackOfRoom finds the kernels whose results get less memory than in the starter.
// A copy has a size of its own, so no valid workload has one that does not fit.
func (r *requirement) lackOfRoom(answer inventory) (faults []Fault) {
	given, made := allocationsOf(r.starter), allocationsOf(answer.workload)
	for _, t := range answer.distinct {
		if t.op != workload.Kernel {
			continue
		}
		needed := int64(workload.MaxBytes)
		for _, at := range r.work.tallies[t].steps {
			needed = min(needed, given.Of(r.starter.Steps[at].Writes))
		}
		for _, at := range answer.tallies[t].steps {
			if size := made.Of(answer.workload.Steps[at].Writes); size > 0 && size < needed {
				faults = append(faults, faultf(at, "%s needs %s on the GPU, and its alloc gives it %s, which is %s.",
					stepName(answer.workload, at), units.Bytes(needed), units.Bytes(size), offBy(size, needed)))
			}
			if len(faults) == maxFaults {
				return faults
			}
		}
	}
	return faults
}
