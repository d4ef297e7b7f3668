package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// Task is one of a job's map or reduce tasks.
type Task[Args any] struct {
	Args *Args
	// Index numbers the task among those of its kind.
	Index int
	Stage
	// Emit sends a map task's record, in pieces that are joined, to a reduce task.
	Emit func(reduce int, pieces ...[]byte) error
	// Records are a reduce task's, in the order of their map tasks. Each is aligned for any number.
	Records [][]byte
	// Out takes the task's result.
	Out io.Writer
}

// ErrUnknownJob is returned by [Serve] for a stage of none of its jobs.
var ErrUnknownJob = errors.New("the job is unknown; the executors need the same version of wordloom")

// Serve runs a task of a stage, which is given as JSON and belongs to one of jobs.
// Reduce tasks are numbered after the map tasks. A map task writes frames to out,
// and a reduce task reads them from in.
func Serve[Args any](ctx context.Context, stage string, index int, in io.Reader, out io.Writer, jobs ...Job[Args]) error {
	t := &Task[Args]{Args: new(Args), Index: index}
	if err := json.Unmarshal([]byte(stage), &t.Stage); err != nil {
		return fmt.Errorf("the stage is not valid: %w", err)
	}
	if index < 0 || index >= t.Maps+t.Reduces {
		return fmt.Errorf("the stage has no task %d", index)
	}
	for _, job := range jobs {
		if job.Name == t.Job {
			return job.serve(ctx, t, in, out)
		}
	}
	return fmt.Errorf("%q: %w", t.Job, ErrUnknownJob)
}

func (j Job[Args]) serve(ctx context.Context, t *Task[Args], in io.Reader, out io.Writer) error {
	if err := Decode(t.argsPath(), t.Args); err != nil {
		return fmt.Errorf("%w; every executor must see the work folder at this path, so choose a `spark_dir` on shared storage", err)
	}
	return WriteFile(t.resultPath(t.Index), func(result io.Writer) error {
		t.Out = result
		if t.Index < t.Maps {
			return j.serveMap(ctx, t, out)
		}
		t.Index -= t.Maps
		return j.serveReduce(ctx, t, in)
	})
}

func (j Job[Args]) serveMap(ctx context.Context, t *Task[Args], out io.Writer) error {
	sender := newSender(out, t.Index, t.Reduces)
	t.Emit = sender.send
	if err := j.Map(ctx, t); err != nil {
		return err
	}
	return sender.end()
}

func (j Job[Args]) serveReduce(ctx context.Context, t *Task[Args], in io.Reader) (err error) {
	if t.Records, err = receive(in, t.Maps); err != nil {
		return err
	}
	return j.Reduce(ctx, t)
}
