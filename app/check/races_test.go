//go:build gpucheck

package check

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"syncscope/gpu/analysis"
	"syncscope/gpu/experiment"
	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
	"syncscope/gpu/worker"
	"syncscope/gpu/workload"
)

func TestRacesGoWrongAndTheirFixesDoNot(t *testing.T) {
	const (
		long    = `op = "kernel", time = "500 us", share = 0.4, stream = "a"`
		brief   = `op = "kernel", time = "50 us", share = 0.4, stream = "b"`
		pinned  = `size = "4 MiB", memory = "pinned", blocking = false, stream = "b"`
		alloc   = `op = "alloc", buffer = "x", size = "1 MiB"`
		free    = `op = "free", buffer = "x"`
		reads   = `, reads = ["x"]`
		writes  = `, writes = ["x"]`
		doubled = "iterations = 6\nlanes = 2\nshared_streams = ['a', 'b']"
		runs    = 100
	)
	fixes := map[string]workload.Workload{}
	for name, w := range map[string]workload.Workload{
		"a download before its kernel": parse(t, "", long+writes, `op = "download", `+pinned+reads),
		"a kernel before its upload":   parse(t, "", `op = "upload", `+pinned+writes, long+reads),
		"two buffers with no event back": parse(t, doubled, `op = "upload", `+pinned+writes,
			`op = "record", event = "e", stream = "b"`, `op = "wait", event = "e", stream = "a"`, long+reads),
		"two writes":             parse(t, "", long+writes, brief+writes),
		"a free before the use":  parse(t, "", alloc, long+reads, free+`, stream = "b"`),
		"a use before the alloc": parse(t, "", long, alloc+`, stream = "a"`, brief+writes, free),
		"an early managed read":  parse(t, "", alloc+`, memory = "managed"`, long+writes, `op = "read", buffer = "x"`, free),
	} {
		race, _ := finding(measured(t, w), analysis.Race)
		expect(t, strings.Contains(race.Text, " really "), "%s: %s", name, race.Text)
		fixes[name] = must(experiment.Apply(w, race))(t)
	}
	client := ownWorker(t)
	for name, fixed := range fixes {
		sights := must(client.Measure(t.Context(), worker.Job{Workload: fixed, Repeats: 1, Checks: runs}, nil))(t).Sights
		wrong := slices.ContainsFunc(sights, func(s timeline.Sight) bool { return s != timeline.Looked })
		expect(t, len(sights) > 0 && !wrong,
			"%s, fixed: %d uses in each of %d runs; any wrong: %t", name, len(sights), runs, wrong)
	}
}

var featureFamilies = []family{
	{name: "priorities", make: dice.urgentWork, tail: 10},
	{name: "pool", make: dice.pooled, tail: 10},
	{name: "poll", make: dice.polling, tail: 10},
	{name: "page-faults", make: func(d dice) workload.Workload { return d.managed(false) }, tail: 25},
	{name: "prefetch", make: func(d dice) workload.Workload { return d.managed(true) }, tail: 25},
	{name: "ping-pong", make: dice.pingPong, tail: 25},
}

func TestSimulatorPredictsFeatures(t *testing.T) {
	for i, f := range featureFamilies {
		t.Run(f.name, func(t *testing.T) {
			d := dice{rand.New(rand.NewPCG(*seed, uint64(i)))}
			f.median, f.noisy = f.tail, true
			f.judge(t, predict(t, *perFamily/4, func() workload.Workload { return f.make(d) }))
		})
	}
}

// urgentWork has the CPU wait for a few kernels among many, and then work, so that the total shows when they ran.
func (d dice) urgentWork() workload.Workload {
	var steps []workload.Step
	var background time.Duration
	for _, stream := range []string{"a", "b", "c"}[:2+d.IntN(2)] {
		step := workload.Step{Op: workload.Kernel, Count: int(d.between(8, 30)), Time: d.micros(80, 400), Stream: stream}
		steps, background = append(steps, step), background+step.Time*time.Duration(step.Count)
	}
	urgent := workload.Step{Op: workload.Kernel, Count: int(d.between(3, 8)), Time: d.micros(50, 200), Stream: "urgent"}
	w := workload.New("", append(steps, urgent, workload.Step{Op: workload.Sync, Stream: urgent.Stream},
		workload.Step{Op: workload.Host, Time: background})...)
	w.HighPriorityStreams = []string{urgent.Stream}
	return w
}

func (d dice) pooled() workload.Workload {
	stream := []string{"a", workload.DefaultStream}[d.IntN(2)]
	kernels := d.kernels(3, 5, 300)
	kernels.Stream, kernels.Writes = stream, []string{"scratch"}
	size := units.Size{Bytes: d.between(1e4, 2e8)}
	w := d.loop(300, workload.Step{Op: workload.Alloc, Buffer: "scratch", Size: size, Stream: stream},
		kernels, workload.Step{Op: workload.Free, Buffer: "scratch", Stream: stream})
	w.Lanes = 1 + d.IntN(2)
	return w
}

func (d dice) polling() workload.Workload {
	return d.loop(300, d.kernels(4, 5, 500), workload.Step{Op: workload.Record, Event: "done"},
		workload.Step{Op: workload.Host, Time: d.micros(1, 100)}, workload.Step{Op: workload.Poll, Event: "done"})
}

func (d dice) managed(prefetches bool) workload.Workload {
	const name = "pages"
	kernels := d.kernels(4, 50, 1000)
	kernels.Writes = []string{name}
	size := units.Size{Bytes: d.between(5e5, 5e7)}
	steps := []workload.Step{{Op: workload.Alloc, Buffer: name, Size: size, Memory: workload.Managed}}
	prefetch := func(to workload.Side) {
		if prefetches {
			steps = append(steps, workload.Step{Op: workload.Prefetch, Buffer: name, To: to})
		}
	}
	if !d.oneIn(4) {
		steps = append(steps, workload.Step{Op: workload.Write, Buffer: name})
	}
	for range 1 + d.IntN(3) {
		prefetch(workload.GPU)
		steps = append(steps, kernels)
		prefetch(workload.CPU)
		steps = append(steps, workload.Step{Op: workload.Sync}, workload.Step{Op: workload.Read, Buffer: name})
	}
	return d.loop(3, append(steps, workload.Step{Op: workload.Free, Buffer: name})...)
}

// pingPong has a small managed buffer change sides often enough for the driver to throttle it.
func (d dice) pingPong() workload.Workload {
	const name = "pages"
	size := units.Size{Bytes: d.between(4e3, 2e6)}
	steps := []workload.Step{
		{Op: workload.Alloc, Buffer: name, Size: size, Memory: workload.Managed},
		{Op: workload.Write, Buffer: name},
	}
	trip := []workload.Step{
		{Op: workload.Kernel, Time: d.micros(10, 1000), Writes: []string{name}},
		{Op: workload.Sync},
		{Op: []workload.Op{workload.Read, workload.Write}[d.IntN(2)], Buffer: name},
	}
	if d.oneIn(3) {
		trip = append(trip, workload.Step{Op: workload.Host, Time: d.micros(50, 1000)})
	}
	steps = append(steps, slices.Repeat(trip, int(d.between(5, 30)))...)
	return workload.New("", append(steps, workload.Step{Op: workload.Free, Buffer: name})...)
}
