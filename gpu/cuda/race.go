//go:build cuda

package cuda

import (
	"bytes"

	"gorgonia.org/cu"

	"syncscope/gpu/timeline"
)

// This file finds out whether a read or a write really met the wrong data,
// without adding a single CUDA call to the run.
//
// Each download into a buffer that is read starts at another offset in the
// source, so old contents differ from new. A write bumps the last byte of each
// upload's range, and each upload lands a little lower on the device than the
// one before, so the byte that it carried is still there after the run.

const (
	shiftStep    = 256 // keeps copies aligned
	shifts       = 251
	largestShift = shiftStep * shifts
)

// races is a buffer's part in that.
type races struct {
	downloads int64 // since the rig was made
	arriving  int64 // the length of the latest download; 0 if none, or if it was overwritten
	shift     int64 // where in the source it began
	sites     []*upload
}

// sending is one upload from a buffer that is written.
type sending struct {
	marker    byte  // its last byte when it was issued
	nextWrite int32 // the call, or timeline.None
}

func (b *buffer) nextDownload(length int64) (shift int64) {
	if b.downloads++; b.Read {
		b.shift = shiftStep * (1 + b.downloads%shifts)
	}
	b.arriving = length
	return b.shift
}

// read looks at both ends of the latest download.
func (r *rig) read(b *buffer) timeline.DataCheck {
	if b.arriving == 0 {
		return timeline.Unchecked
	}
	n := min(b.arriving, 8)
	tail := b.arriving - n
	if bytes.Equal(b.host[tail:b.arriving], r.pattern.From(b.shift + tail)[:n]) && bytes.Equal(b.host[:n], r.pattern.From(b.shift)[:n]) {
		return timeline.DataRight
	}
	return timeline.DataWrong
}

func (b *buffer) write(call int32) {
	b.arriving = 0
	for i, site := range b.sites {
		if site.bytes <= int64(len(b.host)) && !sameLength(b.sites[:i], site) {
			b.host[site.bytes-1]++
		}
		for j := len(site.sent) - 1; j >= 0 && site.sent[j].nextWrite == timeline.None; j-- {
			site.sent[j].nextWrite = call
		}
	}
}

func sameLength(others []*upload, site *upload) bool {
	for _, other := range others {
		if other.bytes == site.bytes {
			return true
		}
	}
	return false
}

// offset is where the nth upload of a run lands.
func (u *upload) offset(n int) int64 {
	const manyUploads = 1 << 16
	if !u.buffer.Written {
		return 0
	} else if u.count > manyUploads {
		return 4 * (u.count - 1 - int64(n))
	}
	return shiftStep * (u.count - 1 - int64(n))
}

func (u *upload) nextDestination(host []byte) cu.DevicePtr {
	destination := u.device + cu.DevicePtr(u.offset(len(u.sent)))
	if u.buffer.Written {
		u.sent = append(u.sent, sending{host[u.bytes-1], timeline.None})
	}
	return destination
}

// checkWrites marks each write that came after an upload by what the GPU received.
func (r *rig) checkWrites(data []timeline.DataCheck) error {
	for _, site := range r.sites {
		if len(site.sent) == 0 {
			continue
		}
		tails := make([]byte, site.offset(0)+1)
		if err := cu.MemcpyDtoH(addressOf(tails), site.device+cu.DevicePtr(site.bytes-1), int64(len(tails))); err != nil {
			return err
		}
		for n, sent := range site.sent {
			if sent.nextWrite == timeline.None {
				continue
			}
			if tails[site.offset(n)] != sent.marker {
				data[sent.nextWrite] = timeline.DataWrong
			} else if data[sent.nextWrite] == timeline.Unchecked {
				data[sent.nextWrite] = timeline.DataRight
			}
		}
		site.sent = site.sent[:0]
	}
	return nil
}
