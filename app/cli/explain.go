package cli

import "syncscope/app/export"

type explainCommand struct {
	File string `arg:"" help:"A result saved with -o FILE.json or from the window."`
	outputFlags
}

func (c *explainCommand) Run(s *session) error {
	if err := c.check(export.OfResult, c.File); err != nil {
		return err
	}
	r, err := loadResult(s.ctx, c.File)
	if err != nil {
		return err
	}
	return c.deliver(s, resultAnswer(r))
}
