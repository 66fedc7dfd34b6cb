package target

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"syncscope/gpu/worker"
)

// WorkerName is the helper program that owns the CUDA context.
const WorkerName = "syncscope-worker"

const (
	// idleLimit is how long an unused worker keeps its context, and the GPU memory that takes.
	idleLimit  = 20 * time.Second
	closeGrace = 3 * time.Second
)

// Runner runs workloads, and keeps a worker between runs. It is safe for
// concurrent use: GPU jobs take turns, and simulations do not wait for them.
type Runner struct {
	turn     chan struct{} // holds a token while the fields below are in use
	client   *worker.Client
	launched launch
	idle     *time.Timer
}

// launch is all that is fixed when a worker starts, since CUDA reads its environment only then.
type launch struct {
	on             Target
	launchBlocking bool
	once           bool // the job needs a process that has never used the GPU
}

// NewRunner returns a runner, which must be closed.
func NewRunner() *Runner {
	r := &Runner{turn: make(chan struct{}, 1)}
	r.idle = time.AfterFunc(idleLimit, r.Close)
	return r
}

// Close stops the worker, after any job in hand. A later run starts another.
func (r *Runner) Close() {
	r.turn <- struct{}{}
	defer func() { <-r.turn }()
	r.idle.Stop()
	r.release()
}

func (r *Runner) release() {
	if r.client != nil {
		r.client.Close(closeGrace)
		r.client = nil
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
		r.release()
	}
	if r.client == nil {
		client, err := r.start(ctx, how)
		if err != nil {
			return err
		}
		r.client, r.launched = client, how
	}
	err := use(r.client)
	if err != nil && ctx.Err() == nil {
		r.release() // a CUDA fault poisons its process
	}
	return err
}

func (r *Runner) start(ctx context.Context, how launch) (*worker.Client, error) {
	path, err := FindWorker()
	if err != nil {
		return nil, err
	}
	command := exec.CommandContext(context.WithoutCancel(ctx), path) // it outlives this job
	command.Env = append(os.Environ(), how.environment()...)
	return worker.Start(ctx, command, worker.Patience{})
}

// environment overrides the user's: the workload decides on launch blocking,
// and go-nvml cannot be bound at start-up.
func (how launch) environment() []string {
	if how.launchBlocking {
		return []string{"CUDA_LAUNCH_BLOCKING=1", "LD_BIND_NOW="}
	}
	return []string{"CUDA_LAUNCH_BLOCKING=0", "LD_BIND_NOW="}
}

// ErrNoWorker says that the worker is not installed, and how to get it.
var ErrNoWorker = errors.New(WorkerName + " is neither beside SyncScope nor on PATH: " +
	"install a CUDA toolkit or micromamba, then run `make build`")

// FindWorker looks for the worker beside this program, then on PATH.
func FindWorker() (string, error) {
	if self, err := os.Executable(); err == nil {
		if path, err := exec.LookPath(filepath.Join(filepath.Dir(self), WorkerName)); err == nil {
			return path, nil
		}
	}
	if path, err := exec.LookPath(WorkerName); err == nil {
		return path, nil
	}
	return "", ErrNoWorker
}
