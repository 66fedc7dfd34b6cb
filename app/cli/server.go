package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"syncscope/app/settings"
	"syncscope/gpu/remote"
	"syncscope/gpu/target"
)

// keyboard is where the user's answers come from, or nil if nobody is at a terminal.
func keyboard(stderr io.Writer) io.Reader {
	if screen, ok := stderr.(*os.File); ok && term.IsTerminal(int(screen.Fd())) && term.IsTerminal(int(os.Stdin.Fd())) {
		return os.Stdin
	}
	return nil
}

// named reads --on. Settings that cannot be read stop an ssh target: without
// its launch command, a run meant for a scheduler would land on the login node.
func (f targetFlag) named() (target.Target, error) {
	on, err := target.Parse(*f.On)
	if err != nil {
		return on, fmt.Errorf("--on: %w", err)
	} else if on.Kind != target.SSH {
		return on, nil
	}
	path, _ := settings.DefaultPath() // without one there are no settings
	saved, err := settings.Load(path)
	if err != nil {
		return on, fmt.Errorf("the settings may hold this server's launch command, so correct or remove them first: %w", err)
	}
	return saved.ParseTarget(*f.On)
}

// connect lists a server's GPUs, first copying the worker there if that is
// needed and agreed. It shows no status line, which would overwrite ssh's prompts.
func (f targetFlag) connect(s *session, on target.Target) ([]target.Choice, error) {
	if s.keyboard != nil {
		s.runner.AllowPrompts()
	}
	if on.Server.Launch != "" && s.keyboard != nil {
		complain(s.stderr, "starting the worker with `"+on.Server.Launch+"`")
	}
	gpus, err := s.runner.GPUs(s.ctx, on)
	needed, ok := errors.AsType[*remote.WorkerNeededError](err)
	if !ok {
		return gpus, err
	} else if !f.CopyWorker && !s.agrees(err.Error()+".\n"+needed.Offer()) {
		return nil, fmt.Errorf("%w: add --copy-worker to copy this version's into your cache folder there", err)
	} else if err := s.runner.CopyWorker(s.ctx, on); err != nil {
		return nil, err
	}
	return s.runner.GPUs(s.ctx, on)
}

// agrees asks a question whose answer is no unless the user says yes.
func (s *session) agrees(question string) bool {
	if s.keyboard == nil {
		return false
	}
	fmt.Fprint(s.stderr, question+" [y/N] ")
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(s.keyboard).ReadString('\n') // the end of input is a no
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case said := <-answer:
		return said == "y" || said == "yes"
	case <-s.ctx.Done():
		fmt.Fprintln(s.stderr)
		return false
	}
}
