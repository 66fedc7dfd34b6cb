package replay

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"syncscope/gpu/timeline"
	"syncscope/internal/account"
	"syncscope/internal/hardware"
)

// No trace says how much of the GPU a kernel fills, so the replay goes by what it was seen
// to do. Work that ran beside other work for a good part of its time leaves room, and needs no
// resource; nor does a collective, or a page that moves inside a kernel. All other work needs
// its resource alone, but for the little by which it overlapped the end of the work before.

// users follows who has each resource of each device, as the activities start.
type users struct {
	*Recording
	roomy []bool
	last  []user    // by slot
	byEnd [][]int32 // by slot; made when first needed
}

// user is the activity that had a resource last, and when it asked for it.
type user struct {
	activity int32
	askedAt  time.Duration
}

const resources = int32(hardware.Nothing)

// faultsIn reports a launch whose blocks hold the whole GPU while managed pages arrive. Only workloads have those.
func (g *Recording) faultsIn(activity *timeline.Activity) bool {
	return activity.Memory == timeline.Managed && activity.Call != none &&
		g.timeline.Calls[activity.Call].Kind == timeline.Launch
}

// movesFreely reports work that needs no resource.
func (g *Recording) movesFreely(activity *timeline.Activity) bool {
	return activity.Collective || ((activity.Migration || activity.Memory == timeline.Managed) && !g.faultsIn(activity))
}

func (g *Recording) resourceOf(activity *timeline.Activity) hardware.Resource {
	if g.faultsIn(activity) {
		return hardware.Processors
	}
	switch activity.Kind {
	case timeline.Upload:
		return hardware.UploadEngine
	case timeline.Download:
		if g.index.OneCopyEngine() {
			return hardware.UploadEngine
		}
		return hardware.DownloadEngine
	case timeline.DeviceCopy:
		return hardware.DeviceEngine
	default:
		return hardware.Processors
	}
}

func (g *Recording) slotOf(activity *timeline.Activity) int32 {
	return g.timeline.Streams[activity.Stream].Device*resources + int32(g.resourceOf(activity))
}

func newUsers(g *Recording) *users {
	slots := len(g.timeline.Devices) * int(resources)
	u := &users{Recording: g, roomy: make([]bool, len(g.paces)), last: slices.Repeat([]user{{none, longAgo}}, slots)}
	u.findRoomy(slots)
	return u
}

// tellingPart of its time, a quarter, is what an activity must run beside others to count as leaving room.
const tellingPart = 4

func (u *users) findRoomy(slots int) {
	all := u.timeline.Activities
	beside := u.timesBeside(slots)
	suspects := map[int32]bool{} // names
	for i := range all {
		overlaps := beside != nil && beside[i] > all[i].Duration()/tellingPart
		u.roomy[i] = overlaps || u.movesFreely(&all[i])
		if overlaps && all[i].Kind == timeline.Kernel {
			suspects[all[i].Name] = true
		}
	}
	if len(suspects) > 0 && !u.index.Known.WholeProgram {
		u.judgeTogether(suspects, beside)
	}
}

// judgeTogether judges all the runs of a kernel from one step as one.
func (u *users) judgeTogether(names map[int32]bool, beside []time.Duration) {
	type kernel struct{ name, step int32 }
	type times struct{ beside, all time.Duration }
	all := u.timeline.Activities
	kernels := map[kernel]times{}
	var runs []int
	for i := range all {
		if all[i].Kind == timeline.Kernel && names[all[i].Name] {
			key := kernel{all[i].Name, all[i].Step}
			kernels[key] = times{kernels[key].beside + beside[i], kernels[key].all + all[i].Duration()}
			runs = append(runs, i)
		}
	}
	for _, i := range runs {
		sum := kernels[kernel{all[i].Name, all[i].Step}]
		u.roomy[i] = u.roomy[i] || sum.beside > sum.all/tellingPart
	}
}

// timesBeside is how long each activity ran beside another on its resource. It is nil if none did.
func (u *users) timesBeside(slots int) (beside []time.Duration) {
	all := u.timeline.Activities
	covers := slices.Repeat([]int32{none}, slots) // the one that ends last so far
	for _, index := range u.index.ByStart {
		activity := &all[index]
		if u.movesFreely(activity) {
			continue
		}
		cover := &covers[u.slotOf(activity)]
		if *cover != none && all[*cover].End > activity.Start {
			if beside == nil {
				beside = make([]time.Duration, len(all))
			}
			both := min(activity.End, all[*cover].End) - activity.Start
			switch {
			case !u.index.Known.WholeProgram:
				beside[index] += both
				beside[*cover] += both
			case activity.End <= all[*cover].End: // a workload's shares account for all other overlap
				beside[*cover] += both
			}
		}
		if *cover == none || activity.End > all[*cover].End {
			*cover = index
		}
	}
	return beside
}

// shareOf is a kernel's part of the GPU: all of it, unless its step says.
func (g *Recording) shareOf(activity *timeline.Activity) int32 {
	if activity.Step == none || g.timeline.Steps[activity.Step].Share == 0 || g.faultsIn(activity) {
		return hardware.WholeGPU
	}
	return hardware.ShareOf(g.timeline.Steps[activity.Step].Share)
}

// take gives an activity its resource, and reports whether waiting for that explains its start.
func (u *users) take(index int32, ready time.Duration) (waited bool) {
	all, pace := u.timeline.Activities, &u.paces[index]
	activity := &all[index]
	last := &u.last[u.slotOf(activity)]
	free := longAgo
	if last.activity != none {
		free = all[last.activity].End
	}
	if u.roomy[index] || activity.End <= free {
		pace.uses = hardware.Nothing
		return false
	}
	pace.uses = u.resourceOf(activity)
	pace.overlap = max(free-activity.Start, 0)
	askedAt := activity.Start + pace.overlap
	if free > ready && u.shareOf(&all[last.activity]) == hardware.WholeGPU &&
		u.paces[last.activity].uses != hardware.Nothing {
		justAfter := free <= activity.Start && activity.Start-free <= account.MaxGap
		inItsTail := free > activity.Start && activity.Start-ready > account.MaxGap
		waited = justAfter || inItsTail
	} else if pace.overlap > 0 && u.shareOf(&all[last.activity]) != hardware.WholeGPU {
		pace.uses, pace.overlap = hardware.Nothing, 0
	}
	if waited {
		// It asks no sooner than the work that went before it, or the two would change places.
		askedAt = min(max(ready+pace.overlap, last.askedAt+1), askedAt)
		pace.delay = askedAt - ready - pace.overlap
		pace.overlap = free - activity.Start
		pace.after = last.activity
		pace.queued = true
	}
	*last = user{index, askedAt}
	return waited
}

// endedLast is the user of an activity's resource that ended last before it started, or none.
func (u *users) endedLast(index int32) int32 {
	all := u.timeline.Activities
	if u.byEnd == nil {
		u.byEnd = make([][]int32, len(u.last))
		for _, each := range u.index.ByStart {
			slot := u.slotOf(&all[each])
			u.byEnd[slot] = append(u.byEnd[slot], each)
		}
		for _, users := range u.byEnd {
			slices.SortFunc(users, func(a, b int32) int { return cmp.Compare(all[a].End, all[b].End) })
		}
	}
	users, start := u.byEnd[u.slotOf(&all[index])], all[index].Start
	count := sort.Search(len(users), func(i int) bool { return all[users[i]].End > start })
	if count == 0 || all[users[count-1]].Start >= start {
		return none
	}
	return users[count-1]
}
