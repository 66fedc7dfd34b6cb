package target

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"syncscope/gpu/remote"
	"syncscope/gpu/worker"
)

// WorkerName is the helper program that owns the CUDA context.
const WorkerName = worker.Name

const (
	// idleLimit is how long an unused worker keeps its context, and the GPU memory that takes.
	idleLimit  = 20 * time.Second
	closeGrace = 3 * time.Second
)

// Runner runs workloads, and keeps a worker between runs. It is safe for
// concurrent use: GPU jobs take turns, and simulations do not wait for them.
type Runner struct {
	prompts    bool
	patience   worker.Patience
	setUpLimit time.Duration // for a run's allocations and checks, beyond its own length

	turn     chan struct{} // holds a token while the fields below are in use
	client   *worker.Client
	launched launch
	idle     *time.Timer
	leaving  sync.WaitGroup
}

// launch is all that is fixed when a worker starts, since CUDA reads its environment only then.
type launch struct {
	on             Target
	launchBlocking bool
	once           bool // the job needs a process that has never used the GPU
}

// NewRunner returns a runner, which must be closed.
func NewRunner() *Runner {
	r := &Runner{setUpLimit: 2 * time.Minute, turn: make(chan struct{}, 1)}
	r.idle = time.AfterFunc(idleLimit, r.Close)
	return r
}

// Close stops the worker, after any job in hand. A later run starts another.
func (r *Runner) Close() {
	r.turn <- struct{}{}
	defer func() { <-r.turn }()
	r.idle.Stop()
	r.release(context.Background())
	r.leaving.Wait()
}

// release waits until the worker has gone and freed its memory, unless ctx ends first.
func (r *Runner) release(ctx context.Context) {
	client, gone := r.client, make(chan struct{})
	if client == nil {
		return
	}
	r.client = nil
	r.leaving.Go(func() {
		client.Close(closeGrace)
		close(gone)
	})
	select {
	case <-gone:
	case <-ctx.Done():
	}
}

func (r *Runner) withWorker(ctx context.Context, how launch, use func(*worker.Client) error) error {
	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	r.idle.Stop()
	defer r.idle.Reset(idleLimit)

	how.on.Index = 0 // one worker serves all of a machine's GPUs
	if r.client != nil && (how != r.launched || how.once || !r.client.Alive()) {
		r.release(ctx)
	}
	kept := r.client != nil
	err := r.attempt(ctx, how, use)
	// A kept worker may have died while idle, with the news still on its way.
	if exit, ok := errors.AsType[*worker.ExitError](err); ok && kept && !exit.MidJob && ctx.Err() == nil {
		err = r.attempt(ctx, how, use)
	}
	if how.on.Kind == SSH {
		err = remote.Explain(err)
	}
	return how.on.blame(err)
}

func (r *Runner) attempt(ctx context.Context, how launch, use func(*worker.Client) error) error {
	if r.client == nil {
		client, err := r.start(ctx, how)
		if err != nil {
			return err
		}
		r.client, r.launched = client, how
	}
	err := use(r.client)
	if err != nil && ctx.Err() == nil {
		r.release(ctx) // a CUDA fault poisons its process
	}
	return err
}

func (r *Runner) start(ctx context.Context, how launch) (*worker.Client, error) {
	if how.on.Kind == SSH {
		return r.link(how.on).Start(ctx, how.environment(), r.patience)
	} else if runtime.GOOS != "linux" {
		return nil, errors.New("measuring needs Linux: run on a Linux server with an NVIDIA GPU (ssh:HOST)")
	}
	path, err := FindWorker()
	if err != nil {
		return nil, err
	}
	command := exec.CommandContext(context.WithoutCancel(ctx), path) // it outlives this job
	command.Env = append(os.Environ(), how.environment()...)
	return worker.Start(ctx, command, r.patience)
}

// environment overrides the user's: the workload decides on launch blocking,
// and go-nvml cannot be bound at start-up.
func (how launch) environment() []string {
	if how.launchBlocking {
		return []string{"CUDA_LAUNCH_BLOCKING=1", "LD_BIND_NOW="}
	}
	return []string{"CUDA_LAUNCH_BLOCKING=0", "LD_BIND_NOW="}
}

// AllowPrompts lets ssh ask for passwords and about host keys on the terminal. Call it before any job.
func (r *Runner) AllowPrompts() { r.prompts = true }

// CopyWorker copies this installation's worker to an ssh target's server. It
// mends a remote.WorkerNeededError, once the user has agreed.
func (r *Runner) CopyWorker(ctx context.Context, on Target) error {
	return on.blame(r.link(on).CopyWorker(ctx))
}

func (r *Runner) link(on Target) remote.Link {
	path, _ := FindWorker() // without one, the server's own will do
	return remote.Link{Server: on.Server, Worker: path, Prompts: r.prompts}
}

// blame names the server in an error that came from one.
func (t Target) blame(err error) error {
	if err == nil || t.Kind != SSH {
		return err
	}
	return fmt.Errorf("%s: %w", t.Server.Host, err)
}

// ErrNoWorker says that the worker is not installed, and how to get it.
var ErrNoWorker = errors.New(WorkerName + " is neither beside SyncScope nor on PATH: " +
	"install a CUDA toolkit or micromamba, then run `make build`")

// FindWorker looks for the worker beside this program, then on PATH.
func FindWorker() (string, error) {
	if self, err := os.Executable(); err == nil {
		// Not LookPath: on Windows the worker is a Linux program, carried for ssh.
		path := filepath.Join(filepath.Dir(self), WorkerName)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return path, nil
		}
	}
	if path, err := exec.LookPath(WorkerName); err == nil {
		return path, nil
	}
	return "", ErrNoWorker
}
