package worker

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"

	"syncscope/gpu/device"
)

const (
	// cancelGrace is how long a worker gets to stop by itself before it is killed.
	cancelGrace = 400 * time.Millisecond
	maxReply    = 256 << 20
)

// Patience is how long a client waits for a silent worker. Zero fields take defaults.
type Patience struct {
	Start   time.Duration // for the greeting; loading the driver can take many seconds
	Silence time.Duration // between any two messages
}

// Client is a running worker. It serves one call at a time.
type Client struct {
	command  *exec.Cmd
	stdin    io.WriteCloser
	patience Patience
	messages chan message // closed when the worker has exited
	output   *tail
	dead     bool
}

// Start runs a command that is a worker, or leads to one, and waits for its greeting.
func Start(ctx context.Context, command *exec.Cmd, patience Patience) (*Client, error) {
	patience.Start, patience.Silence = cmp.Or(patience.Start, time.Minute), cmp.Or(patience.Silence, 15*time.Second)
	c := &Client{command: command, patience: patience, messages: make(chan message, 16), output: &tail{}}
	stdout, writer := io.Pipe()
	// WaitDelay stops a child that outlives the worker from holding its pipes open.
	command.Stdout, command.Stderr, command.WaitDelay = writer, c.output, cancelGrace/2
	var err error
	if c.stdin, err = command.StdinPipe(); err != nil {
		return nil, err
	} else if err = command.Start(); err != nil {
		return nil, fmt.Errorf("the worker could not be started: %w", err)
	}
	go func() {
		_ = command.Wait() // ProcessState tells how it ended
		_ = writer.Close() // always nil
	}()
	go c.read(stdout)

	hello, err := c.receive(ctx, patience.Start)
	if err == nil && hello.Protocol != Protocol {
		err = &VersionError{hello.Protocol}
	}
	if err != nil {
		c.kill()
		return nil, err
	}
	return c, nil
}

func (c *Client) read(stdout *io.PipeReader) {
	defer close(c.messages)
	lines := bufio.NewScanner(stdout)
	lines.Buffer(nil, maxReply)
	for lines.Scan() {
		// A banner may lack its last newline, and run into the greeting.
		noise, rest, found := bytes.Cut(lines.Bytes(), []byte(messageStart))
		var m message
		if !found {
			c.output.line(noise)
		} else if err := json.Unmarshal(lines.Bytes()[len(noise):], &m); err != nil {
			c.output.line(rest)
			c.messages <- message{Kind: kindGarbled}
		} else {
			c.messages <- m
		}
	}
	if lines.Err() != nil {
		c.messages <- message{Kind: kindGarbled}
	}
	_, _ = io.Copy(io.Discard, stdout) // until the process has exited
}

// kindGarbled stands for a message that could not be read. It is never sent.
const kindGarbled messageKind = "garbled"

func (c *Client) receive(ctx context.Context, patience time.Duration) (message, error) {
	select {
	case m, open := <-c.messages:
		if !open {
			c.dead = true
			return m, &ExitError{Code: c.command.ProcessState.ExitCode(), Status: c.command.ProcessState.String(), Output: c.output.String()}
		} else if m.Kind == kindGarbled {
			c.kill()
			return m, errors.New("the worker sent a reply that cannot be read, so it was stopped: run again, and reinstall it if this repeats")
		}
		return m, nil
	case <-time.After(patience):
		c.kill()
		return message{}, c.silent(patience)
	case <-ctx.Done():
		return message{}, context.Cause(ctx)
	}
}

func (c *Client) silent(patience time.Duration) error {
	text := fmt.Sprintf("the worker did not answer for %v, so it was stopped: run again to start a new one", patience)
	if output := c.output.String(); output != "" {
		text += ". It printed: " + output
	}
	return errors.New(text)
}

// Devices lists the worker's GPUs.
func (c *Client) Devices(ctx context.Context) ([]device.Info, error) {
	reply, err := c.call(ctx, message{Kind: kindDevices}, nil)
	return reply.Devices, err
}

// Measure runs a job. Cancelling ctx ends it within a second, by killing the worker if need be.
func (c *Client) Measure(ctx context.Context, job Job, report func(Progress)) (*Measurement, error) {
	reply, err := c.call(ctx, message{Kind: kindMeasure, Job: &job}, report)
	if err == nil && (reply.Measurement == nil || len(reply.Measurement.Calls) == 0) {
		return nil, errors.New("the worker's reply holds no times: rebuild or reinstall syncscope-worker")
	}
	return reply.Measurement, err
}

func (c *Client) call(ctx context.Context, request message, report func(Progress)) (message, error) {
	if ctx.Err() != nil {
		return message{}, context.Cause(ctx)
	}
	c.send(request)
	reply, err := c.finalReply(ctx, report)
	if ctx.Err() != nil && err != nil && !c.dead {
		c.send(message{Kind: kindCancel})
		grace, stop := context.WithTimeout(context.WithoutCancel(ctx), cancelGrace)
		defer stop()
		if _, err := c.finalReply(grace, nil); err != nil {
			c.kill()
		}
	} else if reply.Kind == kindFailure {
		err = errors.New(reply.Failure)
	}
	return reply, err
}

// send does not wait, since a hung worker stops reading. A dead one shows in receive.
func (c *Client) send(m message) {
	go func() { _, _ = c.stdin.Write(encode(m)) }()
}

func (c *Client) finalReply(ctx context.Context, report func(Progress)) (message, error) {
	for {
		m, err := c.receive(ctx, c.patience.Silence)
		if err != nil || (m.Kind != kindBeat && m.Kind != kindProgress) {
			return m, err
		} else if m.Progress != nil && report != nil {
			report(*m.Progress)
		}
	}
}

// Alive reports whether the worker can take another call.
func (c *Client) Alive() bool {
	for !c.dead {
		select {
		case _, open := <-c.messages: // beats pile up between calls
			c.dead = !open
		default:
			return true
		}
	}
	return false
}

// Close ends the worker, and waits up to grace for it to leave by itself.
func (c *Client) Close(grace time.Duration) {
	_ = c.stdin.Close() // it may have exited already
	c.drain(grace)
	c.kill()
}

// kill returns promptly, though a process that the driver is still tearing down may linger.
func (c *Client) kill() {
	_ = c.stdin.Close()
	_ = c.command.Process.Kill() // it may have exited already
	c.dead = true
	c.drain(cancelGrace / 2)
}

func (c *Client) drain(limit time.Duration) {
	exited := make(chan struct{})
	go func() {
		for range c.messages { //nolint:revive // discards what is left
		}
		close(exited)
	}()
	select {
	case <-exited:
	case <-time.After(limit):
	}
}
