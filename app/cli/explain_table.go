package cli

import (
	"errors"
	"fmt"
	"slices"

	"syncscope/app/cli/terminal"
	"syncscope/app/export"
	"syncscope/gpu/result"
	"syncscope/internal/ranks"
	"syncscope/internal/tables"
)

// explainTable answers --table.
func (c *explainCommand) explainTable(s *session, in ranks.Input) error {
	kind := tables.Kind(c.Table)
	switch {
	case !slices.Contains(tables.Kinds(), kind):
		return fmt.Errorf("there is no table %q: use steps, kernels or idle", c.Table)
	case c.List || c.Simulator != "":
		return errors.New("--table goes with neither --list nor --simulator")
	case c.JSON:
		return errors.New("--table has no JSON: use -o FILE.csv, or --json alone for the whole report")
	}
	if err := c.check(export.SubjectOf(kind), c.File); err != nil {
		return err
	}
	r, err := loadRank(s, in, c.Rank)
	if err != nil {
		return err
	}
	if r.Source().Traced() {
		if r, err = c.narrow(r); err != nil {
			return err
		}
	} else if c.scopeFlags != (scopeFlags{}) {
		return errScopeOfRun
	}
	return c.deliver(s, answer{
		text:     func(p *terminal.Printer) { printTable(p, r, kind, len(c.Output) == 0) },
		document: func() export.Document { return export.Table(r, kind, nil) },
	})
}

// printTable leaves out the rows when they go to a file: there may be thousands.
func printTable(p *terminal.Printer, r *result.Result, kind tables.Kind, withRows bool) {
	t := tables.Of(r, kind)
	p.Paragraph(0, terminal.Plain, r.Title)
	p.Paragraph(0, terminal.Dim, sourceLine(r.Source(), r.Extent()))
	printCaveats(p, r)
	p.Blank()
	p.Paragraph(0, terminal.Bold, t.Headline)
	p.Paragraph(0, terminal.Plain, t.Detail)
	if kind == tables.Steps {
		for _, note := range tables.Notes(r) {
			p.Paragraph(0, terminal.Plain, note)
		}
	}
	if withRows && t.Len > 0 {
		p.Blank()
		p.Table(terminalTable(t))
	}
}

// terminalTable puts names last, where a long one can run on without being cut or pushing the numbers off the page.
func terminalTable(t *tables.Table) (columns []terminal.Column, rows [][]string) {
	var figures, names []tables.Column
	for _, index := range t.Shown() {
		if column := t.Columns[index]; column.Unit == tables.Code {
			names = slices.Insert(names, 0, column)
		} else {
			figures = append(figures, column)
		}
	}
	rows = make([][]string, t.Len)
	all := slices.Concat(figures, names)
	for i, column := range all {
		columns = append(columns, terminal.Column{Title: column.Title, Numeric: column.Numeric()})
		for row := range rows {
			text := column.Text(row)
			if column.Unit == tables.Code && i < len(all)-1 {
				text = withoutMiddle(text)
			}
			rows[row] = append(rows[row], text)
		}
	}
	// A table that ends in a number has its first column cut to fit, and steps' names differ only at their ends.
	return append(columns, terminal.Column{}), rows
}

// withoutMiddle shortens an op's name, and keeps the mark at its end.
func withoutMiddle(name string) string {
	const head, tail = 23, 8
	runes := []rune(name)
	if len(runes) <= head+1+tail {
		return name
	}
	return string(runes[:head]) + "…" + string(runes[len(runes)-tail:])
}
