package cli

import (
	"fmt"
	"io"

	"syncscope/app/cli/terminal"
	"syncscope/app/safefile"
	"syncscope/gpu/codegen"
)

type codeCommand struct {
	Workload string           `arg:"" help:"A lesson's id, or a .toml workload or lesson file."`
	Lang     codegen.Language `placeholder:"pytorch|cuda" help:"The language. Without it: the one that -o's extension names, else pytorch."`
	Output   string           `short:"o" placeholder:"FILE" help:"Write a .py or .cu file instead of printing."`
}

func (c *codeCommand) Run(s *session) error {
	language, err := c.language()
	if err != nil {
		return err
	}
	w, err := loadWorkload(c.Workload)
	if err != nil {
		return err
	}
	code, err := codegen.Generate(w, language)
	if err != nil {
		return err
	}
	if c.Output == "" {
		_, err = io.WriteString(s.stdout, code.Text)
	} else if err = safefile.Write(c.Output, []byte(code.Text)); err == nil {
		s.out.Line(0, terminal.Plain, "Saved "+c.Output)
	}
	for _, note := range code.Notes {
		if note.Departs && err == nil {
			complain(s.stderr, "note: "+note.Text)
		}
	}
	return err
}

func (c *codeCommand) language() (codegen.Language, error) {
	for _, language := range codegen.Languages() {
		if (c.Lang == "" || c.Lang == language) && (c.Output == "" || hasExtension(c.Output, language.Extension())) {
			return language, nil
		}
	}
	return "", fmt.Errorf("cannot write the code to %q: end the name with .py for pytorch, or .cu for cuda", c.Output)
}
