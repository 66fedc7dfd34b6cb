package cli

import (
	"errors"
	"slices"

	"syncscope/app/cli/terminal"
	"syncscope/app/export"
	"syncscope/gpu/profile"
	"syncscope/gpu/units"
	"syncscope/widgets/chart"
)

type calibrateCommand struct {
	targetFlag
	fileFlags
}

func (c *calibrateCommand) Run(s *session) error {
	at := slices.IndexFunc(c.Output, func(path string) bool { return hasExtension(path, ".toml") })
	if at < 0 {
		return errors.New("name the profile to write: calibrate -o PROFILE.toml")
	}
	if err := c.check(export.OfProfile); err != nil {
		return err
	}
	on, err := c.choose(s)
	if err != nil {
		return err
	}
	measured, err := s.runner.Calibrate(s.ctx, on, s.progress)
	if err != nil {
		return err
	}
	return outputFlags{fileFlags: c.fileFlags}.deliver(s, answer{
		text:     func(p *terminal.Printer) { printProfile(p, measured, c.Output[at]) },
		document: func() export.Document { return export.Profile(measured) },
	})
}

func printProfile(p *terminal.Printer, measured *profile.Profile, path string) {
	p.Paragraph(0, terminal.Dim, sourceLine(chart.ProfileSource(measured), ""))
	p.Blank()
	curves := measured.Curves
	var rows [][]string
	for _, point := range curves.PinnedUpload {
		row := []string{units.Bytes(point.Size)}
		for _, curve := range []profile.Curve{curves.PinnedUpload, curves.PinnedDownload, curves.PageableUpload, curves.PageableDownload} {
			row = append(row, units.Bandwidth(point.Size, curve.At(point.Size)))
		}
		rows = append(rows, row)
	}
	p.Table(numberColumns("Size", "Pinned up", "Pinned down", "Pageable up", "Pageable down"), rows)
	p.Blank()
	p.Line(0, terminal.Plain, "A launch takes "+units.Duration(measured.Host.Launch.Duration())+". To simulate this GPU: --on sim:"+path)
}
