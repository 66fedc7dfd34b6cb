package account

import (
	"slices"
	"time"

	"syncscope/gpu/timeline"
)

// Work that could have run side by side, and did not.

// LegacyDelays is how long the legacy default stream's rule held work in scope back, and the join that did so longest.
func (e *Tally) LegacyDelays() (total time.Duration, worst timeline.Join) {
	var longest time.Duration
	for _, join := range e.Timeline.Joins {
		if !join.Implicit {
			continue
		}
		delay := max(e.delayBy(join), 0)
		total += delay
		if delay > longest {
			longest, worst = delay, join
		}
	}
	return total, worst
}

// delayBy is how long an activity in scope was ready but for a join.
func (e *Tally) delayBy(join timeline.Join) time.Duration {
	held := &e.Timeline.Activities[join.Activity]
	if held.Call == timeline.None || !e.inScope(&e.Timeline.Calls[held.Call]) {
		return 0
	}
	return e.Timeline.Activities[join.After].End - e.readyAt(join.Activity)
}

// readyAt is when an activity had been issued and its own stream was free for it.
func (e *Tally) readyAt(index int32) time.Duration {
	activity := &e.Timeline.Activities[index]
	call := &e.Timeline.Calls[activity.Call]
	ready := call.Entered()
	if call.Returns == timeline.AtOnce {
		ready = min(call.End, activity.Start)
	}
	if at := e.position[index]; at > 0 {
		ready = max(ready, e.streams[activity.Stream].reach[at-1])
	}
	return ready
}

// KernelQueue is how the kernels launched in a scope fared on a GPU that other streams also use.
type KernelQueue struct {
	Running time.Duration
	Queued  time.Duration // free to start, while other kernels ran
	Step    int32         // of the last that queued
}

// KernelQueue sums over the kernels in scope.
func (e *Tally) KernelQueue() KernelQueue {
	t := e.Timeline
	queue, joins := KernelQueue{Step: timeline.None}, t.Joins
	if len(t.Streams) < 2 {
		return queue
	}
	for i := range int32(len(t.Activities)) {
		activity := &t.Activities[i]
		if activity.Kind != timeline.Kernel || activity.Collective || activity.Call == timeline.None || !e.inScope(&t.Calls[activity.Call]) {
			continue
		}
		queue.Running += activity.Duration()
		ready := e.readyAt(i)
		for ; len(joins) > 0 && joins[0].Activity <= i; joins = joins[1:] {
			if joins[0].Activity == i {
				ready = max(ready, t.Activities[joins[0].After].End)
			}
		}
		if activity.Start-ready <= MaxGap {
			continue
		}
		if behind := e.device.compute.within(ready, activity.Start); behind > 0 {
			queue.Queued += behind
			queue.Step = activity.Step
		}
	}
	return queue
}

// OneCopyEngine reports whether uploads and downloads are known to take turns. Only a run, which has one device, says.
func (x *Index) OneCopyEngine() bool {
	devices := x.Timeline.Facts.Devices
	return len(devices) == 1 && devices[0].OneCopyEngine
}

// QueuedForEngine is how long other transfers ran between a copy's wait and its own transfer.
func (x *Index) QueuedForEngine(stall Stall) time.Duration {
	own := x.OwnTransfer(stall.Call)
	if own == nil {
		return 0
	}
	return x.rivals(own).within(x.Timeline.Calls[stall.Call].Entered()+stall.CPU.Wait, own.Start)
}

// FollowsOtherWork reports whether a step's transfers are ordered behind anything but themselves, by their stream or by a join.
func (x *Index) FollowsOtherWork(step int32) bool {
	all := x.Timeline.Activities
	for i := range int32(len(all)) {
		if before := x.Before(i); all[i].Step == step && before != timeline.None && (all[before].Step != step || !all[before].Kind.IsTransfer()) {
			return true
		}
	}
	return slices.ContainsFunc(x.Timeline.Joins, func(join timeline.Join) bool { return all[join.Activity].Step == step })
}
