package sim

import "time"

// wholeGPU divides evenly by the shares that people type.
const wholeGPU = 720_720_000

// placeBlocks hands free processors to waiting kernels, first come first served.
// As on a real GPU, the blocks that find no room start when others end.
func (d *device) placeBlocks() {
	for d.free > 0 && len(d.waiting) > 0 {
		index := d.waiting[0]
		j := &d.jobs[index]
		if j.state == queued {
			d.start(index)
		}
		placed := min(j.share, d.free)
		j.share, d.free = j.share-placed, d.free-placed
		j.waves++
		d.events.push(event{at: d.now + j.work, kind: waveEnds, activity: index, amount: placed})
		if j.share == 0 {
			d.waiting = append(d.waiting[:0], d.waiting[1:]...)
		}
	}
}

func (d *device) endWave(e event) {
	j := &d.jobs[e.activity]
	d.free += e.amount
	if j.waves--; j.waves == 0 && j.share == 0 {
		d.finish(e.activity)
	}
	d.placeBlocks()
}

// engine runs transfers one at a time, at a rate that depends on the other direction.
type engine struct {
	queue   []int32 // the first is running
	left    float64 // nanoseconds of its work, as of since
	rate    float64
	since   time.Duration
	version int32 // an end event from before the rate changed is void
}

func (d *device) engineOf(activity int32) *engine {
	uses := d.jobs[activity].uses
	if uses == downloadEngine && d.costs.CopyEngines == 1 {
		uses = uploadEngine
	}
	return &d.engines[uses]
}

func (d *device) queueTransfer(activity int32) {
	e := d.engineOf(activity)
	if e.queue = append(e.queue, activity); len(e.queue) == 1 {
		d.beginTransfer(e)
		d.shareLink()
	}
}

func (d *device) beginTransfer(e *engine) {
	d.start(e.queue[0])
	e.left, e.rate, e.since = float64(d.jobs[e.queue[0]].work), 0, d.now
}

func (d *device) endTransfer(end event) {
	e := d.engineOf(end.activity)
	if end.amount != e.version {
		return
	}
	if e.queue = append(e.queue[:0], e.queue[1:]...); len(e.queue) > 0 {
		d.beginTransfer(e)
	}
	d.finish(end.activity)
	d.shareLink()
}

// shareLink sets each running transfer's rate, and moves its end if that changed.
func (d *device) shareLink() {
	rates := [...]float64{uploadEngine: 1, downloadEngine: 1, deviceEngine: 1}
	if len(d.engines[uploadEngine].queue) > 0 && len(d.engines[downloadEngine].queue) > 0 {
		rates[uploadEngine], rates[downloadEngine] = d.costs.UploadShare, d.costs.DownloadShare
	}
	for i, rate := range rates {
		e := &d.engines[i]
		if len(e.queue) == 0 || e.rate == rate {
			continue
		}
		// The conversion stops a fused multiply-add, so every CPU gives the same times.
		e.left = max(e.left-float64(float64(d.now-e.since)*e.rate), 0)
		e.rate, e.since = rate, d.now
		e.version++
		d.events.push(event{at: d.now + time.Duration(e.left/rate), kind: transferEnds, activity: e.queue[0], amount: e.version})
	}
}
