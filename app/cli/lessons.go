package cli

import (
	"syncscope/app/cli/terminal"
	"syncscope/app/lesson"
)

type lessonsCommand struct {
	JSON bool `help:"Print JSON instead of text."`
}

type lessonReport struct {
	ID    string `json:"id"`
	Title string `json:"title"`
}

func (c *lessonsCommand) Run(s *session) error {
	var reports []lessonReport
	var rows [][]string
	for _, l := range lesson.All() {
		reports, rows = append(reports, lessonReport{l.ID, l.Title}), append(rows, []string{l.ID, l.Title})
	}
	if c.JSON {
		return s.printJSON(reports)
	}
	s.out.Table(make([]terminal.Column, 2), rows)
	return nil
}
