package sim

import (
	"time"

	"syncscope/gpu/profile"
	"syncscope/gpu/program"
	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
	"syncscope/gpu/workload"
	"syncscope/internal/hardware"
)

// cache follows how much of each pageable source the CPU's caches hold. That grows
// as it is uploaded, and falls with other copies and with time, in which others use the caches.
type cache struct {
	*profile.Cache
	copied  int64 // by the CPU, so far
	sources []source

	passBytes int64 // what one iteration copies
	passTime  time.Duration
}

// source is a buffer as its last upload left it.
type source struct {
	held   float64 // from 0, before any upload, to 1
	copied int64
	at     time.Duration
}

func newCache(p *program.Program, costs *profile.Cache) cache {
	c := cache{Cache: costs, sources: make([]source, len(p.Buffers))}
	for _, step := range p.Workload.Steps {
		c.passTime += time.Duration(step.Repeats()) * max(step.Time, step.Host)
	}
	for _, activity := range p.Plan.Activities {
		if activity.Memory.IsPageable() {
			c.passBytes += activity.Bytes
		}
	}
	c.passBytes /= int64(p.Workload.Iterations)
	return c
}

func (c *cache) size() int64 { return c.Upload[len(c.Upload)-1].Size }

// held is the part of a step's source that is cached now.
func (c *cache) held(buffer int32, step *workload.Step, now time.Duration) float64 {
	if len(c.Upload) == 0 {
		return 0
	}
	last := c.sources[buffer]
	if last.held == 0 { // a measured run follows another, whose last iteration used it
		others := max(c.passBytes-int64(step.Repeats())*step.Size.Bytes, 0)
		last = source{held: 1, copied: c.copied - others, at: now - c.passTime}
	}
	pushedOut := float64(c.copied-last.copied) / float64(c.size())
	faded := float64(now-last.at) / float64(max(c.Fades.Duration(), 1))
	return float64(last.held * max(1-max(pushedOut, faded), 0))
}

// saving is what a wholly cached source takes off an upload's time.
func (c *cache) saving(uncached profile.Curve, bytes int64) time.Duration {
	if len(c.Upload) == 0 || bytes >= c.size() {
		return 0
	}
	return max(uncached.At(bytes)-c.Upload.At(bytes), 0)
}

// note takes in a pageable copy that has just been made, of a buffer of which so much was held.
func (c *cache) note(buffer int32, activity *timeline.Activity, held float64, now time.Duration) {
	c.copied += activity.Bytes
	if len(c.Upload) == 0 || activity.Kind != timeline.Upload {
		return
	}
	// A source that takes over a quarter of the cache needs several uploads to settle in.
	gained := min(float64(c.size())/float64(4*activity.Bytes), 1)
	c.sources[buffer] = source{held: held + float64((1-held)*gained), copied: c.copied, at: now}
}

// backlog is freed device memory that the driver has not taken back yet.
type backlog struct {
	profile.Freed
	blocks []freedBlock // oldest first
}

type freedBlock struct {
	bytes  int64
	doneAt time.Duration
}

func perGigabyte(cost profile.Micros, bytes int64) time.Duration {
	return (cost * profile.Micros(bytes) / 1e9).Duration()
}

func (b *backlog) doneAt() time.Duration {
	if len(b.blocks) == 0 {
		return 0
	}
	return b.blocks[len(b.blocks)-1].doneAt
}

// reclaim is the cost of taking back the blocks that are done.
func (b *backlog) reclaim(now time.Duration) (cost time.Duration) {
	for ; len(b.blocks) > 0 && b.blocks[0].doneAt <= now; b.blocks = b.blocks[1:] {
		cost += perGigabyte(b.Reclaim, b.blocks[0].bytes)
	}
	return cost
}

// alloc is how long an allocation takes that would take so long alone.
func (b *backlog) alloc(alone, now time.Duration) time.Duration {
	return max(alone+b.reclaim(now), b.doneAt()-b.Backlog.Duration()-now)
}

// free is the same for a free.
func (b *backlog) free(bytes int64, alone, now time.Duration) time.Duration {
	took := alone + b.reclaim(now)
	b.blocks = append(b.blocks, freedBlock{bytes, max(b.doneAt(), now) + perGigabyte(b.Gigabyte, bytes)})
	return took
}

// pageHistory is what a managed buffer has been through since its alloc.
type pageHistory struct {
	mapped     bool          // the CPU has touched it
	quickMoves int           // by faults, each soon after the one before
	leftAt     time.Duration // when the GPU last asked for it
	leaving    time.Duration // how long those faults took
	backAt     time.Duration // when the CPU last got it
}

// move notes faults on pages that have stayed on one side for so long. The driver counts only quick returns.
func (p *pageHistory) move(stayed time.Duration) {
	const quick = 500 * time.Microsecond
	if p.mapped && stayed < quick {
		p.quickMoves++
	}
}

// delay is the mean of what the driver adds to a round trip, to hold back pages that keep changing sides.
// It shrinks with the time that they stayed in between. A large buffer's pages stay while its others move.
func (p *pageHistory) delay(throttle profile.Curve, bytes int64, now time.Duration) time.Duration {
	const forgottenAfter = 1500 * time.Microsecond
	if p.quickMoves <= 2*hardware.FreeTrips || len(throttle) == 0 || bytes > throttle[len(throttle)-1].Size {
		return 0
	}
	stayed := min(max(now-p.backAt-p.leaving, 0), forgottenAfter)
	return time.Duration(float64(throttle.At(bytes)) * units.Ratio(forgottenAfter-stayed, forgottenAfter))
}
