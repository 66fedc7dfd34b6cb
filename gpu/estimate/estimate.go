// Package estimate explains timer readings without running anything.
//
// The user's machine is unknown, so a copy is given a range of costs, from the
// fastest link to the slowest kind of host memory, and only the time beyond that
// range is called waiting. A single best guess would read better, and would call
// a slow host's honest copy a wait.
package estimate

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"syncscope/gpu/units"
)

// price is what a copy costs: a fixed time, and its bytes at a rate.
type price struct {
	fixed          time.Duration
	bytesPerSecond int64
}

func (p price) of(bytes int64) time.Duration {
	return p.fixed + time.Duration(float64(bytes)/float64(p.bytesPerSecond)*float64(time.Second))
}

func (p price) rate() string { return units.Bandwidth(p.bytesPerSecond, time.Second) }

// These are assumptions, set outside what measured hosts have shown, and every estimate states them.
var (
	fastest  = price{2 * time.Microsecond, 60e9}  // pinned, on PCIe 5 ×16
	ordinary = price{100 * time.Microsecond, 4e9} // pageable, on a slow host
	slowest  = price{100 * time.Microsecond, 1e9} // into pages that were never touched
)

// idleSync is the most that a sync costs with nothing to wait for.
const idleSync = 50 * time.Microsecond

// Verdict is what one timer measured.
type Verdict uint8

// The verdicts.
const (
	AsTimed Verdict = iota // launching, CPU work, or a sync with nothing to wait for
	Waiting                // longer than the copy or the sync alone can be
	Copying                // within what the copy can cost
	Either                 // a slow copy, or a quick one behind queued work
	TooFast                // shorter than the copy can be, or an async call that returned at once
)

// Reading is a line, and how its timer divides.
type Reading struct {
	Line
	Verdict     Verdict
	Least, Most time.Duration // what the copy alone can cost
	Wait        time.Duration // the part of the timer beyond that
	Behind      []string      // the lines of GPU work since the last line that blocked
}

// Estimate is what a list of timers most likely measured.
type Estimate struct {
	Readings []Reading
	main     int // the reading that the headline is about, or -1
}

// New divides each line's timer.
func New(lines []Line) (Estimate, error) {
	if len(lines) == 0 {
		return Estimate{}, errors.New("type at least one line")
	} else if len(lines) > MaxLines {
		return Estimate{}, fmt.Errorf("there are over %d lines", MaxLines)
	}
	e := Estimate{main: -1}
	var queued []string
	for i, line := range lines {
		r := read(line, queued)
		e.Readings = append(e.Readings, r)
		if line.Role == Compute {
			queued = append(slices.Clip(queued), line.Code)
		} else if r.blocks() {
			queued = nil
		}
		if r.Verdict != AsTimed && (e.main < 0 || r.Timer > e.Readings[e.main].Timer) {
			e.main = i
		}
	}
	return e, nil
}

func read(line Line, queued []string) Reading {
	r := Reading{Line: line, Behind: queued}
	if line.Role == Sync && line.Timer > idleSync {
		r.Verdict, r.Wait = Waiting, line.Timer
	}
	if !line.Role.Copies() {
		return r
	}
	r.Least, r.Most = fastest.of(line.Size.Bytes), slowest.of(line.Size.Bytes)
	switch {
	case line.Timer < r.Least, line.Timer < ordinary.fixed && asksNotToBlock.MatchString(line.Code):
		r.Verdict = TooFast
	case line.Timer > r.Most:
		r.Verdict, r.Wait = Waiting, line.Timer-r.Most
	case line.Timer > ordinary.of(line.Size.Bytes) && len(queued) > 0:
		r.Verdict = Either
	default:
		r.Verdict = Copying
	}
	return r
}

// blocks reports whether the GPU's queue is empty once the line has returned.
func (r Reading) blocks() bool { return r.Role == Sync || (r.Role.Copies() && r.Verdict != TooFast) }
