// Package cluster runs jobs on other machines. The packages that own the work
// define the jobs, and a [Scheduler] places their tasks and carries all data.
//
// A task reads one partition of a [Dataset], and any [Value] or stored file. It
// sends records to the partitions of a new data set, and a result to the driver.
// It gives the same bytes whenever it runs, so it is safe to repeat.
package cluster

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"
)

// ID names a data set, or a piece of a value. It is drawn at random, since a
// scheduler's machines may serve several runs.
type ID int64

func newID() ID { return ID(1 + rand.Int64N(1<<62)) }

// Scheduler is what a cluster must offer. It is safe for concurrent use.
type Scheduler interface {
	// Run has a [Worker] serve each task of a stage. It keeps the records that they emit
	// as the data set stage.ID, and passes on those for the [Driver], one at a time.
	Run(ctx context.Context, stage Stage, receive func(record []byte) error) error
	// Put keeps a piece of a value for the tasks.
	Put(ctx context.Context, id ID, piece []byte) error
	// Drop forgets data sets and pieces.
	Drop(ids ...ID)
	// List returns the files at an address, or within it.
	List(ctx context.Context, address string) ([]File, error)
	// ReadAt fills p from a file that List found.
	ReadAt(ctx context.Context, address string, p []byte, offset int64) error
}

// File is a file in a store that all machines can reach.
type File struct {
	Address string
	// Within is its path in the folder that was listed, or "" if it was named itself.
	Within string
	Size   int64
}

// Stage is one run of a job, as a scheduler knows it.
type Stage struct {
	ID ID
	// Task i reads the partition First + i of Input, unless that is 0.
	Input        ID
	First, Tasks int
	// Outputs is the number of partitions that the tasks emit to.
	Outputs int
	// Pieces lists what the tasks may ask for.
	Pieces []ID
	// Memory is the bytes that a task needs, if that is known.
	Memory uint64
	// Orders goes to [Worker.Serve].
	Orders []byte
}

// Cluster is other machines that read, count and train.
type Cluster struct {
	Scheduler Scheduler
	// Partitions is how many tasks share the work, or 0 to go by the corpus.
	Partitions int
	// Frame describes the data set [Rows], if there is one.
	Frame *Frame
}

// Value is bytes that any task can read, in pieces.
type Value []ID

// pieceSize is far below the limits that Spark has for a block or a message.
const pieceSize = 1 << 25

// Put makes a value, which lasts until it is dropped.
func (c *Cluster) Put(ctx context.Context, content []byte) (v Value, err error) {
	for piece := range slices.Chunk(content, pieceSize) {
		v = append(v, newID())
		if err := c.Scheduler.Put(ctx, v[len(v)-1], piece); err != nil {
			return nil, err
		}
	}
	return v, nil
}

// PutGob makes a value of what package gob can encode.
func (c *Cluster) PutGob(ctx context.Context, content any) (Value, error) {
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(content); err != nil {
		return nil, err
	}
	return c.Put(ctx, encoded.Bytes())
}

// Decode reads what package gob wrote.
func Decode(encoded []byte, into any) error {
	return gob.NewDecoder(bytes.NewReader(encoded)).Decode(into)
}

// Dataset is partitions of records that stay on the cluster.
type Dataset struct {
	id      ID
	first   int
	records []int // in each partition
	args    Value // which it takes to make a lost partition again
}

// Len returns the number of partitions.
func (d Dataset) Len() int { return len(d.records) }

// Slice returns the partitions [from, to).
func (d Dataset) Slice(from, to int) Dataset {
	return Dataset{id: d.id, first: d.first + from, records: d.records[from:to]}
}

// Drop frees a data set.
func (c *Cluster) Drop(d Dataset) { c.Scheduler.Drop(append(d.args, d.id)...) }

// Job is work that can be spread over machines. Args must suit package gob.
//
// Declare a job as a literal of a plain function. A call in its declaration would
// run at start-up, and so link the job into programs that never use it.
type Job[Args any] struct {
	Name string
	Do   func(context.Context, *Task, *Args) error
}

// Plan says how to run a job.
type Plan struct {
	// There is a task for each partition of Input, or else so many Tasks.
	Input Dataset
	Tasks int
	// Outputs is the number of partitions that the tasks emit to.
	Outputs int
	// Values lists those that the tasks read.
	Values []Value
	// Memory is the bytes that a task needs, if that is known.
	Memory uint64
	// Result, if set, is given each task's result once, in any order. It is aligned for any number.
	Result func(task int, result []byte) error
}

// orders is what every task of a stage is told.
type orders struct {
	Job            string
	Args           Value
	Tasks, Outputs int
	Records        []int // that each task must find
}

// Run runs the job, and returns what its tasks emitted.
func (j Job[Args]) Run(ctx context.Context, c *Cluster, args *Args, p Plan) (out Dataset, err error) {
	out = Dataset{id: newID(), records: make([]int, p.Outputs)}
	if out.args, err = c.PutGob(ctx, args); err != nil {
		return Dataset{}, err
	}
	stage := Stage{
		ID: out.id, Input: p.Input.id, First: p.Input.first, Tasks: max(p.Tasks, p.Input.Len()), Outputs: p.Outputs,
		Pieces: slices.Concat(append(p.Values, out.args)...), Memory: p.Memory,
	}
	stage.Orders, _ = json.Marshal(orders{j.Name, out.args, stage.Tasks, p.Outputs, p.Input.records}) // plain numbers and text
	reported := make([]bool, stage.Tasks)
	err = c.Scheduler.Run(ctx, stage, func(record []byte) error {
		task, result, err := readReport(record, reported, out.records)
		if err != nil || p.Result == nil {
			return err
		}
		return p.Result(task, result)
	})
	if err == nil && slices.Contains(reported, false) {
		err = errors.New("a task's result was lost on its way")
	}
	if err != nil || p.Outputs == 0 {
		c.Drop(out)
	}
	if ctx.Err() != nil {
		return out, ctx.Err()
	}
	return out, err
}
