//go:build cuda

package cuda

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gorgonia.org/cu"

	"syncscope/gpu/timeline"
	"syncscope/gpu/workload"
)

// verify checks, after the last run, that copies and real kernels gave the data they should.
func (r *rig) verify() error {
	for i := range r.buffers {
		b := &r.buffers[i]
		// Two downloads that race into one buffer may leave either's data.
		if b.arriving > 0 && !r.pattern.Matches(b.host[:b.arriving], b.shift) && !r.downloadsRace(int32(i)) {
			return wrongData("the download into " + r.program.Plan.Buffers[i])
		}
	}
	for _, site := range r.sites {
		if err := r.verifyUpload(site); err != nil {
			return err
		}
	}
	for step, output := range r.outputs {
		ran := func(a timeline.Activity) bool { return int(a.Step) == step }
		if output == 0 || !slices.ContainsFunc(r.program.Plan.Activities, ran) {
			continue
		} else if err := r.verifyOutput(r.program.Step(int32(step)), output); err != nil {
			return err
		}
	}
	return nil
}

func wrongData(what string) error {
	return fmt.Errorf("%s gave wrong data, so its times mean nothing: the GPU or its driver may be faulty", what)
}

func (r *rig) downloadsRace(buffer int32) bool {
	streams := map[int32]bool{}
	for _, call := range r.program.Plan.Calls {
		if call.Kind == timeline.Copy && call.Buffer == buffer {
			streams[call.Stream] = true
		}
	}
	return r.buffers[buffer].Read && len(streams) > 1
}

// verifyUpload skips what the workload itself leaves undefined or changes.
func (r *rig) verifyUpload(site *upload) error {
	b, length := site.buffer, site.bytes
	matches := r.pattern.Matches
	switch {
	case b.Memory == workload.Fresh:
		matches = func(data []byte, _ int64) bool { return slices.Max(data) == 0 }
	case (b.Dynamic && b.Memory != workload.PinEachTime) || (b.downloaded && b.Read):
		return nil
	}
	for _, other := range b.sites {
		if b.Written {
			length = min(length, other.bytes-1)
		}
	}
	return r.verifyDevice(r.program.Step(site.step), site.device, length, matches)
}

func (r *rig) verifyOutput(step *workload.Step, output cu.DevicePtr) error {
	switch step.Kind {
	case workload.Matmul:
		return r.verifyProduct(step, output)
	case workload.Elementwise:
		return r.verifyDevice(step, output, step.Size.Bytes/4*4, r.pattern.Doubled().Matches)
	default:
		return r.verifyDevice(step, output, step.Size.Bytes, r.pattern.Matches)
	}
}

func (r *rig) verifyDevice(step *workload.Step, address cu.DevicePtr, length int64, matches func([]byte, int64) bool) error {
	chunk := make([]byte, min(length, chunkBytes))
	for at := int64(0); at < length; at += chunkBytes {
		chunk = chunk[:min(length-at, chunkBytes)]
		if r.cancelled.Load() {
			return context.Canceled
		} else if err := cu.MemcpyDtoH(addressOf(chunk), address+cu.DevicePtr(at), int64(len(chunk))); err != nil {
			return failed("verifying "+step.Title(), err)
		} else if !matches(chunk, at) {
			return wrongData(step.Title())
		}
	}
	return nil
}

// verifyProduct recomputes entries along the diagonal, from corner to corner.
func (r *rig) verifyProduct(step *workload.Step, output cu.DevicePtr) error {
	const samples, tolerance = 32, 1e-5
	m, k, n := step.MatmulShape()
	got := make([]float32, 1)
	for i := range int64(samples) {
		row, column := (m-1)*i/(samples-1), (n-1)*i/(samples-1)
		if err := cu.MemcpyDtoH(addressOf(got), output+cu.DevicePtr(4*(row*n+column)), 4); err != nil {
			return failed("verifying "+step.Title(), err)
		}
		if want := r.pattern.Product(row, column, k, n); !(math.Abs(float64(got[0]/want)-1) < tolerance) {
			return wrongData(step.Title())
		}
	}
	return nil
}
