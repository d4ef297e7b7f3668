package cluster

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// Driver stands for the driver where a partition would.
const Driver = -1

// Host is a task's way to its scheduler. It is safe for concurrent use, and what it returns is [Aligned].
type Host interface {
	// Next returns a record of the task's partition, or [io.EOF].
	Next() ([]byte, error)
	// Emit sends a record, in pieces that are joined.
	Emit(partition int, pieces ...[]byte) error
	Piece(id ID) ([]byte, error)
	ReadAt(ctx context.Context, address string, p []byte, offset int64) error
}

// Task is one of a job's tasks.
type Task struct {
	Host Host
	// Index numbers the task among so many Tasks. They emit to so many Outputs.
	Index, Tasks, Outputs int
	// Result goes to the driver.
	Result bytes.Buffer
	// Memo is what an earlier task of the job on this worker has left to spare work, or nil.
	Memo any

	records int
	emitted []uint32
}

// Emit sends a record, in pieces that are joined, to a partition.
func (t *Task) Emit(partition int, pieces ...[]byte) error {
	t.emitted[partition]++
	return t.Host.Emit(partition, append([][]byte{head(t.Index, int(t.emitted[partition]))}, pieces...)...)
}

// Records returns the task's partition, in the order of the tasks that emitted it. Each record is [Aligned].
func (t *Task) Records() ([][]byte, error) {
	var records [][]byte
	for {
		record, err := t.Host.Next()
		if errors.Is(err, io.EOF) {
			return inOrder(records, t.records)
		}
		if err != nil {
			return nil, err
		}
		records = append(records, record)
	}
}

// Value returns the bytes of a value, which must not be changed.
func (t *Task) Value(v Value) (content []byte, err error) {
	if len(v) == 1 {
		return t.Host.Piece(v[0])
	}
	content = Aligned(len(v) * pieceSize)[:0]
	for _, id := range v {
		piece, err := t.Host.Piece(id)
		if err != nil {
			return nil, err
		}
		content = append(content, piece...)
	}
	return content, nil
}

// Decode reads a value from [Cluster.PutGob].
func (t *Task) Decode(v Value, into any) error {
	encoded, err := t.Value(v)
	if err != nil {
		return err
	}
	return Decode(encoded, into)
}

// Handler is a [Job] of any arguments.
type Handler interface {
	name() string
	serve(ctx context.Context, t *Task, args Value) error
}

func (j Job[Args]) name() string { return j.Name }

func (j Job[Args]) serve(ctx context.Context, t *Task, encoded Value) error {
	var args Args
	if err := t.Decode(encoded, &args); err != nil {
		return err
	}
	return j.Do(ctx, t, &args)
}

// Worker serves tasks, one after another.
type Worker struct {
	Jobs  []Handler
	memos map[string]any
}

// Serve runs a task of the stage that has these [Stage.Orders].
func (w *Worker) Serve(ctx context.Context, stageOrders []byte, index int, host Host) error {
	var o orders
	if err := json.Unmarshal(stageOrders, &o); err != nil || index < 0 || index >= o.Tasks {
		return errors.New("the task is not valid; the executors need the same version of wordloom")
	}
	t := &Task{Host: host, Index: index, Tasks: o.Tasks, Outputs: o.Outputs, Memo: w.memos[o.Job], emitted: make([]uint32, o.Outputs)}
	if index < len(o.Records) {
		t.records = o.Records[index]
	}
	for _, job := range w.Jobs {
		if job.name() != o.Job {
			continue
		}
		delete(w.memos, o.Job) // a failure may spoil it
		if err := job.serve(ctx, t, o.Args); err != nil {
			return err
		}
		if t.Memo != nil {
			w.memos = map[string]any{o.Job: t.Memo}
		}
		return host.Emit(Driver, report(index, t.emitted, t.Result.Bytes())...)
	}
	return fmt.Errorf("the job %q is unknown; the executors need the same version of wordloom", o.Job)
}
