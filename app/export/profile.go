package export

import (
	"fmt"
	"slices"
	"strconv"

	"syncscope/gpu/profile"
	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
	"syncscope/widgets/chart"
)

// Profile is the document of a GPU's copy rates against size.
func Profile(p *profile.Profile) Document {
	p = public(p)
	from := chart.ProfileSource(p)
	return Document{
		subject: OfProfile, sources: []source{{Source: from}},
		headline: rateSentence("Pinned", p.Curves.PinnedUpload, p.Curves.PinnedDownload),
		detail:   rateSentence("Pageable", p.Curves.PageableUpload, p.Curves.PageableDownload),
		body:     func(int) chart.Figure { return chart.Bandwidth(p) },
		table:    func(maxRows int) table { return rateTable(p.Curves, from, maxRows > 0) },
		saved:    p.Encode,
	}
}

func rateSentence(memory string, up, down profile.Curve) string {
	size := up[len(up)-1].Size
	return fmt.Sprintf("%s, %s: %s up, %s down.", memory, units.Bytes(size),
		units.Bandwidth(size, up.At(size)), units.Bandwidth(size, down.At(size)))
}

// rateTable has a row for each point of each copy's curve, or in brief for its largest.
func rateTable(c profile.Curves, from timeline.Source, brief bool) table {
	t := table{columns: slices.Concat([]column{
		textColumn("Copy", "copy"), numberColumn("Size", "bytes"), numberColumn("Time", "time_us"), numberColumn("Rate", "gb_per_s"),
	}, sourceColumns())}
	add := func(name string, curve profile.Curve) {
		if brief {
			curve = curve[len(curve)-1:]
		}
		for _, point := range curve {
			took, rate := point.Time.Duration(), cell{}
			if took > 0 {
				rate = cell{units.Bandwidth(point.Size, took), strconv.FormatFloat(float64(point.Size)/float64(took), 'f', 4, 64)}
			}
			size := cell{units.Bytes(point.Size), strconv.FormatInt(point.Size, 10)}
			t.rows = append(t.rows, slices.Concat([]cell{textCell(name), size, timeCell(took), rate}, sourceCells(from)))
		}
	}
	add("pinned upload", c.PinnedUpload)
	add("pinned download", c.PinnedDownload)
	add("pageable upload", c.PageableUpload)
	add("pageable download", c.PageableDownload)
	add("fresh upload", c.FreshUpload)
	add("fresh download", c.FreshDownload)
	add("device copy", c.DeviceCopy)
	return t
}
