package cli

import (
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"syncscope/app/cli/terminal"
	"syncscope/gpu/result"
	"syncscope/gpu/units"
	"syncscope/internal/ranks"
	"syncscope/internal/record"
	"syncscope/internal/recording"
)

type recordCommand struct {
	Output     string   `short:"o" placeholder:"FILE" help:"Where to save the recording. By default a new file named after the script, such as train.syncscope."`
	Skip       string   `placeholder:"TIME" help:"Begin recording this long after the program starts, such as 30s."`
	For        string   `placeholder:"TIME" help:"Record for this long. The program runs on afterwards."`
	On         string   `placeholder:"ssh:HOST" help:"Run the program on this server, and bring the recording back."`
	Folder     string   `placeholder:"FOLDER" help:"Where the program starts. By default the current folder, or on a server your home folder."`
	CopyWorker bool     `help:"Copy the recorder to an ssh server that lacks this version's, without asking."`
	Command    []string `arg:"" passthrough:"partial" help:"The program and its arguments, after --."`
}

// programExit is the exit code of a recorded program, which becomes ours.
type programExit int

func (e programExit) Error() string { return "the program exited with code " + strconv.Itoa(int(e)) }

func (c *recordCommand) Run(s *session) error {
	request, err := c.request(s)
	if err != nil {
		return err
	}
	outcome, err := c.record(s, request)
	if err != nil {
		return err
	}
	signal.Ignore(syscall.SIGPIPE) // if nobody reads the answer, the program's exit code still stands
	if outcome.Unrecorded != nil {
		complain(s.stderr, "nothing was recorded: "+outcome.Unrecorded.Error())
	} else if err := explainRecording(s, outcome.Recording, outcome.File); err != nil {
		complain(s.stderr, err.Error())
	}
	if s.stdout == os.Stdout { // the process is ours to end
		record.EndAlike(outcome.Ending)
	}
	if outcome.Ending.Code != exitOK {
		return programExit(outcome.Ending.Code)
	}
	return nil
}

func (c *recordCommand) request(s *session) (request record.Request, err error) {
	request = record.Request{Command: c.Command, File: c.Output, InFront: true}
	request.Stdin, request.Stdout, request.Stderr = os.Stdin, s.stdout, s.stderr
	if len(c.Command) > 0 && c.Command[0] == "--" {
		request.Command = c.Command[1:]
	}
	if request.Skip, err = record.ParseTime(c.Skip); err != nil {
		return request, fmt.Errorf("--skip: %w", err)
	}
	if request.For, err = record.ParseTime(c.For); err != nil {
		return request, fmt.Errorf("--for: %w", err)
	}
	if c.For != "" && request.For == 0 {
		return request, fmt.Errorf("--for: a window of %s holds nothing", c.For)
	}
	return request, nil
}

// callsAnswered bounds the time and the memory that the answer takes once the program has ended.
// A large job gets more, so that each rank keeps some steps. Only one of them is analysed in full.
func callsAnswered(recorded *recording.Recording) int {
	const inAll, ofEachRank = 300_000, 100_000
	return max(inAll, ofEachRank*len(recorded.Ranks()))
}

// explainRecording answers on standard error, which leaves the program's output as it is.
func explainRecording(s *session, recorded *recording.Recording, file string) error {
	p := terminal.New(s.stderr)
	s.status.Show("Reading the recording")
	part := recorded.Middle(callsAnswered(recorded))
	r, job, err := openWhole(s, ranks.Input{Path: file, Recorded: part})
	s.status.Clear()
	if err != nil {
		return err
	}
	p.Blank()
	printAnswer(p, r, job)
	p.Blank()
	if part != recorded {
		p.Paragraph(0, terminal.Plain, fmt.Sprintf("To be quick, this answer is from the middle of the run: %s of its %s calls.",
			units.Count(part.Calls()), units.Count(recorded.Calls())))
	}
	p.Paragraph(0, terminal.Dim, "Saved "+file+". `syncscope explain` on it tells more, `syncscope whatif` tries changes, and the window opens it.")
	return nil
}

// openWhole returns a job only if the input is one.
func openWhole(s *session, in ranks.Input) (*result.Result, *jobView, error) {
	if !in.IsJob() {
		r, err := loadResult(s, in)
		return r, nil, err
	}
	v, err := openJob(s, in, ranks.Options{}, nil)
	if err != nil {
		return nil, nil, err
	}
	return v.result, v, nil
}
