package terminal

import "strings"

// Column is one column of a table.
type Column struct {
	Title   string
	Numeric bool // aligned right
}

const (
	columnGap      = "  "
	narrowestLabel = 16
)

// Table prints rows under their columns' titles, if any has one. Where the
// page is too narrow for a table of numbers, it shortens the first column.
func (p *Printer) Table(columns []Column, rows [][]string) {
	titles := make([]string, len(columns))
	for i, column := range columns {
		titles[i] = column.Title
	}
	widths := p.columnWidths(append([][]string{titles}, rows...))
	if columns[len(columns)-1].Numeric {
		free := p.width
		for _, width := range widths[1:] {
			free -= len(columnGap) + width
		}
		widths[0] = min(widths[0], max(free, narrowestLabel))
	}
	if strings.Join(titles, "") != "" {
		p.emit(p.paint(Dim, p.row(columns, widths, titles)))
	}
	for _, row := range rows {
		p.emit(p.row(columns, widths, row))
	}
}

func (p *Printer) columnWidths(rows [][]string) []int {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], p.cells.StringWidth(harmless(cell)))
		}
	}
	return widths
}

func (p *Printer) row(columns []Column, widths []int, row []string) string {
	cells := make([]string, len(row))
	for i, cell := range row {
		pad := p.cells.FillRight
		if columns[i].Numeric {
			pad = p.cells.FillLeft
		}
		cells[i] = pad(p.fit(cell, widths[i]), widths[i])
	}
	return strings.Join(cells, columnGap)
}
