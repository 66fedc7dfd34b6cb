//go:build cuda

package cuda

import (
	"gorgonia.org/cu"

	"syncscope/gpu/program"
	"syncscope/gpu/timeline"
	"syncscope/gpu/worker"
)

// captureGraphs instantiates the program's graphs and gives every activity a
// slot for its stamps. A replay reuses its kernels' parameters, so each graph's
// slots are one block, replay after replay, which its nodes walk by counting.
func (r *rig) captureGraphs() error {
	p := r.program
	next, firstSlot := int32(0), make([]int32, len(p.Graphs))
	for i, g := range p.Graphs {
		firstSlot[i], next = next, next+g.Kernels*g.Replays
	}
	tickets := r.stampsOf(int32(len(p.Plan.Activities)))
	for i, g := range p.Graphs {
		if err := r.captureGraph(g, r.stampsOf(firstSlot[i]), tickets); err != nil {
			return err
		}
		tickets += 8 * cu.DevicePtr(g.Kernels)
	}

	r.slots = make([]int32, len(p.Plan.Activities))
	for _, instruction := range p.Instructions {
		if instruction.Do == program.LaunchGraph {
			for node := range p.Graphs[instruction.Graph].Kernels {
				r.slots[instruction.Activity+node] = firstSlot[instruction.Graph]
				firstSlot[instruction.Graph]++
			}
		} else if instruction.Activity != timeline.None {
			r.slots[instruction.Activity] = next
			next++
		}
	}
	return nil
}

func (r *rig) stampsOf(slot int32) cu.DevicePtr { return r.stamps + stampBytes*cu.DevicePtr(slot) }

func (r *rig) captureGraph(g program.Graph, stamps, ticket cu.DevicePtr) error {
	stream, err := cu.MakeStream(cu.NonBlocking)
	if err != nil {
		return err
	}
	captured, err := capture(stream, func() error {
		for _, step := range g.Steps {
			node := r.kernels[step]
			for range r.program.Step(step).Repeats() {
				if r.timing == worker.Stamps {
					node.stamps, node.ticket, node.stride = stamps, ticket, stampBytes*int64(g.Kernels)
				}
				if err := node.launch(stream); err != nil {
					return err
				}
				stamps, ticket = stamps+stampBytes, ticket+8
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	r.graphs = append(r.graphs, captured)
	r.onRelease(captured.destroy)
	return stream.Destroy()
}
